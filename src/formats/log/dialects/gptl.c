/* GPTL's report of one process, of which the first thread is read, and its summary of all ranks;
 * both also as CESM and E3SM print them. A timer with a star has several parents, and its whole
 * time is printed under each. */
#include "formats/log/dialect.h"

enum { HEAD = 1, WALL = 2, CPU_AND_WALL = 4, SUMMARY = 8, SUMMARY_OF_TOTALS = 16 };

/* The means are over the ranks or threads that have the timer. */
static void take_summary(tr_timers *t, const tr_match *match)
{
    tr_timer timer = tr_timer_of(match, 1);
    double entered = tr_match_number(match, "_ranks"), total = tr_match_number(match, "_total");
    double ranks = fmax(tr_timers_number(t, "ranks"), entered);
    tr_timers_set_number(t, "ranks", ranks);
    if (!isnan(total))
        timer.value[TR_TIMER_TIME] = total / tr_match_number(match, "_threads");
    timer.value[TR_TIMER_TIME] *= entered / ranks;
    timer.value[TR_TIMER_CALLS] /= ranks;
    timer.value[TR_TIMER_MIN] = entered < ranks ? 0 : timer.value[TR_TIMER_MIN];
    timer.overlaps = t->are_overlapping = true;
    tr_timers_set(t, tr_timers_child(t, TR_WHOLE_TIMER, tr_match_text(match, "region")), timer);
}

static void take_thread(tr_timers *t, const tr_match *match)
{
    tr_timers_set_number(t, "threads", tr_match_number(match, "_thread") + 1);
}

#define NAME "{:\"?}{region}{:\"?} "
#define ROW NAME "{:([-y] +)?}{calls} {:(-|\\d+) }"
#define SHARED "{indent:\\* *}"
#define EXTREMES " {max} ({}) {min} ("

static const tr_rule RULES[] = {
    {"GPTL version info: {version}", TR_EARLY},
    {"Stats for thread 0:", TR_REPORTS | TR_BEGINS, .opens = HEAD},
    {"Stats for thread {_thread}:", .take = take_thread},
    {"{} Recurse {:[Uu]sr}", .in = HEAD, .opens = CPU_AND_WALL},
    {"{} Recurse  Wall", .in = HEAD, .opens = WALL},
    {SHARED ROW " {time} {#} {#}", TR_OVERLAPS | TR_REPLACES, WALL},
    {"{indent: *+}" ROW " {time} {#} {#}", TR_REPLACES, WALL},
    {SHARED ROW " {#} {#} {cpu} {time}", TR_OVERLAPS | TR_REPLACES, CPU_AND_WALL},
    {"{indent: *+}" ROW " {#} {#} {cpu} {time}", TR_REPLACES, CPU_AND_WALL},
    {"{:Overhead sum|Total calls|Stats for thread}", TR_CLOSES | TR_ENDS, WALL | CPU_AND_WALL},

    {"Total ranks in communicator={ranks}", TR_EARLY},
    {"nthreads on rank 0={threads}", TR_EARLY},
    {"***** GLOBAL STATISTICS ( {ranks} MPI TASKS)", TR_EARLY},
    {"name  ncalls  nranks  mean_time", TR_REPORTS, .opens = SUMMARY},
    {"name {} processes  threads  count  walltotal", TR_REPORTS, .opens = SUMMARY_OF_TOTALS},
    {NAME "{:([-y] +)?}{_ranks} {_threads} {calls} {_total}" EXTREMES, .in = SUMMARY_OF_TOTALS,
     .take = take_summary},
    {NAME "{calls} {_ranks} {time} {#}" EXTREMES, .in = SUMMARY, .take = take_summary},
    {0},
};

const tr_dialect tr_dialect_gptl = {"gptl", "GPTL", RULES};
