/* VASP's OUTCAR prints a time after each part of each step. LOOP is an electronic step and LOOP+ an
 * ionic one, and each follows its parts. */
#include "formats/log/dialect.h"

enum { MAX_HELD = 256 };

/* The parts of a step are the newest timers that fit into its time. */
static void adopt_held(tr_timers *t, tr_node parent, double seconds)
{
    static const double ROUNDING_S = 0.005; /* of each, in old versions */
    guint first = t->held->len;
    for (; first > 0; first--) {
        seconds -= g_array_index(t->held, tr_held_timer, first - 1).timer.value[TR_TIMER_TIME];
        seconds += ROUNDING_S;
        if (seconds < 0)
            break;
    }
    for (guint i = first; i < t->held->len; i++) {
        const tr_held_timer *held = &g_array_index(t->held, tr_held_timer, i);
        tr_timers_add(t, tr_timers_child(t, parent, tr_str_of(held->name)), held->timer);
    }
    g_array_set_size(t->held, first);
}

static void finish(tr_timers *t)
{
    adopt_held(t, TR_WHOLE_TIMER, INFINITY);
}

static void take_time(tr_timers *t, const tr_match *match)
{
    tr_str name = tr_match_text(match, "region");
    tr_held_timer held = {.timer = tr_timer_of(match, 1)};
    held.timer.value[TR_TIMER_CALLS] = 1;
    bool is_ionic = tr_str_is(name, "LOOP+");
    if (is_ionic || tr_str_is(name, "LOOP")) {
        tr_node step = tr_timers_child(t, TR_WHOLE_TIMER, tr_str_of("LOOP+"));
        step = is_ionic ? step : tr_timers_child(t, step, name);
        tr_timers_add(t, step, held.timer);
        adopt_held(t, step, is_ionic ? INFINITY : held.timer.value[TR_TIMER_TIME]);
        return;
    }
    if (t->held->len == MAX_HELD)
        finish(t);
    memcpy(held.name, name.at, MIN(name.size, sizeof held.name - 1));
    g_array_append_val(t->held, held);
}

static const tr_rule RULES[] = {
    {"vasp.{version:\\d\\S*} {:\\d+\\w+\\d\\d|.*\\(build}", TR_EARLY},
    {"executed on {} date {:\\d{4}\\.}", TR_STARTS | TR_BEGINS},
    {"running {ranks} mpi-ranks, with {threads} threads/rank"},
    {"running {ranks} mpi-ranks, {} on {nodes} nodes"},
    {"running on {ranks} {:total cores|nodes}"},
    {"{:OpenACC runtime|Offloading} initialized ... {gpus} GPUs detected"},
    {"{} NIONS = {atoms}"},
    {"{} NBANDS= {bands}"},
    {"{region} :  cpu time {cpu}: real time {time}", .take = take_time},
    {"{region} :  VPU time {cpu}: CPU time {time}", .take = take_time}, /* version 4 */
    {"Total CPU time used (sec): {cpu}", TR_REPLACES},
    {"Elapsed time (sec): {time}", TR_REPLACES | TR_ENDS},
    {0},
};

const tr_dialect tr_dialect_vasp = {"vasp", "VASP", RULES, .needs_whole = true, .finish = finish};
