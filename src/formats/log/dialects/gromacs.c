/* GROMACS's mdrun, from 4.6 on. Ranks that do only PME work beside the others; their rows have a
 * star. */
#include "formats/log/dialect.h"

enum { MAIN = 1, PARTS_OF_PME = 2, SUBCOUNTERS = 4, ANY = 7, TOTALS = 8 };

static void enter_pme(tr_timers *t, const tr_match *match G_GNUC_UNUSED)
{
    tr_node on_gpu = tr_timers_find(t, tr_str_of("PME GPU mesh"));
    t->parent = tr_timers_find(t, tr_str_of("PME mesh"));
    t->parent = t->parent == TR_NO_NODE ? on_gpu : t->parent;
    if (t->parent != TR_NO_NODE)
        return;
    t->parent = tr_timers_child(t, TR_WHOLE_TIMER, tr_str_of("PME mesh"));
    tr_timer_at(t, t->parent)->overlaps = true;
}

static void leave_pme(tr_timers *t, const tr_match *match G_GNUC_UNUSED)
{
    t->parent = TR_WHOLE_TIMER;
}

#define ROW " {#} {#} {calls} {time} {#} {#} {:$}"

static const tr_rule RULES[] = {
    {":-) GROMACS - {:(gmx\\w* )?mdrun\\w*,( VERSION)?} {version}", TR_STARTS},
    {"GROMACS:  {:(gmx\\w* )?mdrun\\w*, (version|VERSION)} {version}", TR_TELLS},
    {"Gromacs version:  VERSION {version:4\\S+}", TR_STARTS},
    {"Running on {nodes} node"},
    {"Using {ranks} MPI process"},
    {"Using {ranks} MPI thread"},
    {"Using {threads} OpenMP thread"},
    {"{} {gpus_per_node:\\d+} GPU{:s?} {:(auto-|user-)?}selected for this run"},
    {"There are: {atoms} Atoms"},
    {"Statistics over {steps} steps"},
    {"{:Computing|Activity}: {} Giga-Cycles", TR_TELLS | TR_BEGINS, .opens = MAIN},
    {"Computing: {} Wall t (s)  G-Cycles", TR_TELLS | TR_BEGINS, .opens = MAIN},
    {"Breakdown of PME mesh", .in = ANY, .opens = PARTS_OF_PME, .take = enter_pme},
    {"Breakdown of PP", .in = ANY, .opens = SUBCOUNTERS, .take = leave_pme},
    {"{region} *" ROW, TR_OVERLAPS, MAIN},
    {"{region} * {time} {#} {#} {:$}", TR_OVERLAPS, MAIN},
    {"{region}" ROW, .in = MAIN | PARTS_OF_PME},
    {"{region}" ROW, TR_OVERLAPS, SUBCOUNTERS},
    {"{region:Rest} {:(\\d+ +)?}{time} {#} {#} {:$}", .in = MAIN},
    {"Core t (s)  Wall t (s)", .opens = TOTALS},
    {"Time: {#} {time} {#}", TR_REPLACES | TR_ENDS | TR_CLOSES, TOTALS},
    {"Performance: {value} {#}", .merit = TR_RATE("ns/day")},
    {0},
};

const tr_dialect tr_dialect_gromacs = {"gromacs", "GROMACS", RULES, .needs_whole = true,
                                       .writes_twice = true};
