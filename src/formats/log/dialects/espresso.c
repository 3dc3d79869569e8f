/* Quantum ESPRESSO's clocks. pw.x nests them under "Called by X:", and ph.x in blocks that start by
 * repeating the caller. A clock counts all calls, also those from elsewhere. */
#include "formats/log/dialect.h"

enum { CLOCKS = 1, NAME_BYTES = 12 };

static void start_block(tr_timers *t, const tr_match *match G_GNUC_UNUSED)
{
    t->parent = TR_WHOLE_TIMER;
    t->starts_block = true;
}

static void take_general(tr_timers *t, const tr_match *match)
{
    start_block(t, match);
    t->are_overlapping = true;
    t->starts_block = false;
}

/* "*egterg" is cegterg or regterg. */
static void take_caller(tr_timers *t, const tr_match *match)
{
    g_autofree char *caller = tr_str_dup(tr_match_text(match, "parent"));
    take_general(t, match);
    for (tr_node node = 1; node < MIN(t->tree->count, 1000); node++)
        if (g_pattern_match_simple(caller, t->tree->name[node]))
            t->parent = node;
}

static bool is_program(const tr_timers *t, tr_str name)
{
    const char *program = g_hash_table_lookup(t->settings, "application_name");
    return program && name.size == MIN(strlen(program), NAME_BYTES) &&
           g_ascii_strncasecmp(program, name.at, name.size) == 0;
}

/* "h_psi:calbec" is a part of h_psi. */
static tr_node add_clock(tr_timers *t, tr_str name, double seconds)
{
    tr_str part = name, whole = tr_str_take_until(&part, ':');
    tr_node parent = part.size > 0 ? tr_timers_find(t, whole) : TR_NO_NODE;
    parent = parent == TR_NO_NODE ? t->parent : parent;
    bool is_shared = seconds > tr_timer_at(t, parent)->value[TR_TIMER_TIME] + 0.01;
    if (parent != TR_WHOLE_TIMER && !is_shared)
        return tr_timers_child(t, parent, name);
    tr_node node = tr_timers_child(t, TR_WHOLE_TIMER, name);
    tr_timer_at(t, node)->overlaps = t->are_overlapping || parent != TR_WHOLE_TIMER;
    return node;
}

static void take_clock(tr_timers *t, const tr_match *match)
{
    tr_str name = tr_match_text(match, "region");
    tr_timer timer = tr_timer_of(match, 1);
    tr_node node = is_program(t, name) ? TR_WHOLE_TIMER : tr_timers_find(t, name);
    if (node == TR_NO_NODE)
        node = add_clock(t, name, timer.value[TR_TIMER_TIME]);
    else if (t->starts_block)
        t->parent = node;
    t->starts_block = false;
    tr_timers_set(t, node, timer);
}

static void take_serial(tr_timers *t, const tr_match *match G_GNUC_UNUSED)
{
    tr_timers_set_number(t, "ranks", 1);
}

#define CLOCK "{region:\\S+?} : "
#define BOTH CLOCK "{cpu}{:s?} CPU {time}{:s?} WALL"

static const tr_rule RULES[] = {
    {"Program {application_name} v.{version:.+?} starts on", TR_STARTS | TR_BEGINS},
    {"Program {application_name} v.{version:.+?} starts ...", TR_STARTS},
    {"Number of processors in use: {ranks}"},
    {"Parallel version (MPI), running on {ranks} processors"},
    {"Number of MPI processes: {ranks}"},
    {"Threads/MPI process: {threads}"},
    {"Serial version", .take = take_serial},
    {"Serial multi-threaded version, running on {threads} processor", .take = take_serial},
    {"MPI processes distributed on {nodes} nodes"},
    {"number of atoms/cell  = {atoms}"},
    {"number of Kohn-Sham states= {bands}"},
    {"This run was terminated on", TR_ENDS},
    {"JOB DONE", TR_ENDS},
    {CLOCK "{}s CPU", TR_OUTSIDE, .opens = CLOCKS},
    {CLOCK "{}m CPU", TR_OUTSIDE, .opens = CLOCKS},
    {"{:$}", .in = CLOCKS, .take = start_block},
    {"Called by {parent}:", .in = CLOCKS, .take = take_caller},
    {"{} routines", .in = CLOCKS, .take = take_general},
    {BOTH " ( {calls} calls", .in = CLOCKS, .take = take_clock},
    {BOTH, TR_CLOSES, CLOCKS, .take = take_clock},
    /* Before version 4.2, only the whole run had a wall time. */
    {CLOCK "{cpu}{:s?} CPU time, {time}{:s?} wall time", .in = CLOCKS, .take = take_clock},
    {CLOCK "{time}s CPU ( {calls} calls", .in = CLOCKS, .take = take_clock},
    {CLOCK "{time}s CPU {:$}", .in = CLOCKS, .take = take_clock},
    {0},
};

const tr_dialect tr_dialect_espresso = {"quantum-espresso", "Quantum ESPRESSO", RULES,
                                        .needs_whole = true};
