/* LAMMPS and SPARTA. Each `run` or `minimize` command is a stage with a table of its own. */
#include "formats/log/dialect.h"

enum { SECTIONS = 1, MAX_STAGES = 20 };

/* LAMMPS's "procs" are ranks times threads. A figure of merit is the last stage's. */
static void take_loop(tr_timers *t, const tr_match *match)
{
    t->stages++;
    g_autofree char *name =
        t->stages <= MAX_STAGES ? g_strdup_printf("run %zu", t->stages) : g_strdup("later runs");
    t->parent = tr_timers_child(t, TR_WHOLE_TIMER, tr_str_of(name));
    tr_timers_add(t, t->parent, tr_timer_of(match, 1));
    bool is_sparta = g_strcmp0(g_hash_table_lookup(t->settings, "application_name"), "SPARTA") == 0;
    double procs = tr_match_number(match, "_procs"), threads = tr_timers_number(t, "threads");
    tr_timers_set_number(t, "ranks",
                         !is_sparta && fmod(procs, threads) == 0 ? procs / threads : procs);
    double before = t->stages > 1 ? tr_timers_number(t, "steps") : 0;
    tr_timers_set_number(t, "steps", before + tr_match_number(match, "_steps"));
    g_array_set_size(t->merits, 0);
    if (t->stages == 2)
        tr_note(t->notes, "the whole time adds up several `run` commands, each a region; a figure "
                          "of merit is that of the last");
}

static void name_sparta(tr_timers *t, const tr_match *match G_GNUC_UNUSED)
{
    g_hash_table_insert(t->settings, g_strdup("application_name"), g_strdup("SPARTA"));
}

static const tr_rule RULES[] = {
    {"LAMMPS ({version:\\d+ \\w+ \\d+[^)]*})", TR_STARTS},
    {"SPARTA ({version:\\d+ \\w+ \\d+[^)]*})", TR_STARTS, .take = name_sparta},
    {"{:using|set} {threads} OpenMP thread(s) per MPI task"},
    {"requested {threads} thread(s) per MPI task"},
    {"{:will use up to|using|requested} {gpus_per_node} GPU(s) per node"},
    {"Per MPI rank memory allocation", TR_BEGINS},
    {"Memory usage per proc", TR_BEGINS},
    {"ERROR on proc", TR_FAILS},
    {"ERROR: {} ({}.cpp:{#})", TR_FAILS, .cue = "ERROR: "},
    {"Loop time of {#} on {} steps with {atoms} atoms", TR_TELLS},
    {"Loop time of {#} on {} steps with {particles} particles", TR_TELLS},
    {"Loop time of {#} on {#} procs ({#} MPI x {threads} OpenMP)"},
    {"Loop time of {time} on {_procs} procs {} for {_steps} steps", TR_ENDS, .take = take_loop},
    {"{#}% CPU use with {ranks} MPI tasks x {threads:\\d*}"},
    {"Performance: {value} ns/day", .merit = TR_RATE("ns/day")},
    {"Performance: {value} tau/day", .merit = TR_RATE("tau/day")},
    {"Performance: {} {value} timesteps/s", .merit = TR_RATE("timesteps/s")},
    {"Performance: {} {value} atom-step/s", .merit = TR_RATE("atom-step/s")},
    {"{} {value} katom-step/s", .merit = {"atom-step/s", "atom-step/s", TR_BETTER_HIGHER, 1e3}},
    {"{} {value} Matom-step/s", .merit = {"atom-step/s", "atom-step/s", TR_BETTER_HIGHER, 1e6}},
    {"{} {value} Gatom-step/s", .merit = {"atom-step/s", "atom-step/s", TR_BETTER_HIGHER, 1e9}},
    {"Particle-moves/CPUsec/proc: {value}", .merit = TR_RATE("particle moves/s per rank")},
    {"MPI task timing breakdown", TR_BEGINS, .opens = SECTIONS},
    {"{region:Other} |  | {time} |", TR_CLOSES | TR_ENDS, SECTIONS},
    {"{region:\\w+} | {min} | {time} | {max} |", .in = SECTIONS},
    {"{region:\\w+} time (%) = {time} ("}, /* before 2015 */
    {0},
};

const tr_dialect tr_dialect_lammps = {"lammps", "LAMMPS", RULES, .writes_twice = true};
