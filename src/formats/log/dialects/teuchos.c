/* Trilinos's timers. TimeMonitor lists them by name, as a table or as YAML, and they lie inside
 * each other. StackedTimer nests them. */
#include "formats/log/dialect.h"

enum { TABLE = 1, HEAD = 2, TIMES = 4, COUNTS = 8, STACK = 16 };

#define SPREAD " {min} ({#}) {time} ({calls}) {max} ({#}) {#} ({#}) {:$}"
#define KEY "{:\"?}{timer}{:\"?}: {:$}"
#define COMPACT_KEY "{:.*?(\\{|\\}, )\"?}{region:[^\"\\{\\}]+?}{:\"?}: {{MinOverProcs:"
#define SHARE "{:(- +\\S+% +)?}"
#define STACKED "{indent:(\\|   )+}{region}: {time} " SHARE "[{calls}]"

static const tr_rule RULES[] = {
    {"TimeMonitor results over {ranks} processor", TR_REPORTS | TR_BEGINS, .opens = TABLE},
    {"{region} {#} ({#})" SPREAD, TR_OVERLAPS, TABLE}, /* with the local time first */
    {"{region}" SPREAD, TR_OVERLAPS, TABLE},
    {"{region} {time} ({calls}) {:$}", TR_OVERLAPS, TABLE},
    {"========", TR_CLOSES | TR_ENDS, TABLE},

    {"# Teuchos::TimeMonitor report", TR_REPORTS | TR_BEGINS, .opens = HEAD},
    {"Number of processes: {ranks}", .in = HEAD},
    {"- {}", .in = HEAD}, /* the names, of which there may be thousands */
    {"Total times:", .in = HEAD, .opens = TIMES},
    {"Call counts:", TR_ENDS, TIMES, .opens = COUNTS},
    {"{:(?<= )}" KEY, .in = TIMES | COUNTS},
    {"MinOverProcs: {min}", .in = TIMES},
    {"MeanOverProcs: {time}", TR_OVERLAPS, TIMES},
    {"MaxOverProcs: {max}", .in = TIMES},
    {"MeanOverProcs: {calls}", .in = COUNTS},
    {COMPACT_KEY " {min}, MeanOverProcs: {time}, MaxOverProcs: {max}", TR_OVERLAPS | TR_REPEATS,
     TIMES},
    {COMPACT_KEY " {#}, MeanOverProcs: {calls}", TR_REPEATS, COUNTS},

    {"{:\\|   }{}: {#} " SHARE "[{#}]", TR_REPORTS | TR_BEGINS | TR_OUTSIDE, .opens = STACK,
     .cue = "|   "},
    {STACKED "  {{min={min} , max={max}", .in = STACK},
    {STACKED, .in = STACK},
    {"{indent:\\|   }{region:Remainder}: {time}", TR_CLOSES | TR_ENDS, STACK},
    {0},
};

const tr_dialect tr_dialect_teuchos = {"teuchos", "Trilinos", RULES};
