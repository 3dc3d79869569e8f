/* PETSc's -log_view. Stages part the run between them. Events lie inside each other, and have only
 * the time of their slowest rank and its ratio to that of the fastest. */
#include "formats/log/dialect.h"

enum { SUMMARY = 1, EVENTS = 2 };

static void take_event(tr_timers *t, const tr_match *match)
{
    tr_timer timer = tr_timer_of(match, 1);
    double ratio = tr_match_number(match, "_ratio");
    timer.value[TR_TIMER_MIN] = ratio > 0 ? timer.value[TR_TIMER_TIME] / ratio : 0;
    timer.value[TR_TIMER_MIN] = isnan(ratio) ? NAN : timer.value[TR_TIMER_MIN];
    timer.overlaps = true;
    tr_timers_add(t, tr_timers_child(t, t->parent, tr_match_text(match, "region")), timer);
}

static void take_stage(tr_timers *t, const tr_match *match)
{
    t->parent = tr_timers_child(t, TR_WHOLE_TIMER, tr_match_text(match, "parent"));
}

/* A wide ratio touches the number before it: "1.6985e-022158.8". */
#define EVENT "{region} {calls:\\d+}{: *\\d+\\.\\d| +-?nan} {time:\\d\\.\\d{4}e[-+]\\d\\d}"

static const tr_rule RULES[] = {
    {"{} PETSc Performance Summary:", TR_REPORTS | TR_BEGINS, .opens = SUMMARY},
    {"{executable} on a {} named {hostname} with {ranks} process", .in = SUMMARY},
    {"Using {threads} OpenMP threads", .in = SUMMARY},
    {"Using {:P(etsc|ETSc)} {:(Release Version|Development GIT revision:)} {version}",
     .in = SUMMARY},
    {"Time (sec): {max} {#} {time}", .in = SUMMARY},
    {"Flop{:s?}/sec: {#} {#} {#} {value}", .in = SUMMARY, .merit = TR_RATE("flop/s")},
    {"{#}: {region}: {time} {#}%", .in = SUMMARY},
    {"--- Event Stage {#}: {parent}", .in = SUMMARY | EVENTS, .opens = EVENTS, .take = take_stage},
    {EVENT "{_ratio: *\\d+\\.\\d|}", .in = EVENTS, .take = take_event},
    {"--------", TR_CLOSES | TR_ENDS, EVENTS},
    {0},
};

const tr_dialect tr_dialect_petsc = {"petsc", "PETSc", RULES};
