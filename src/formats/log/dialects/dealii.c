/* deal.II's TimerOutput, with the settings that its tutorials and ASPECT print. */
#include "formats/log/dialect.h"

enum { WALL = 1, CPU_AND_WALL = 2, SPREAD = 4, ANY = 7 };

#define REPORT (TR_REPORTS | TR_BEGINS)
#define QUANTILE " {#}s {#} |"

static const tr_rule RULES[] = {
    {"Running with {} on {ranks} MPI rank", TR_EARLY},
    {"{} running with {ranks} MPI process", TR_EARLY},
    {"{} using deal.II {version}", TR_EARLY},
    {"Number of degrees of freedom: {dofs:[\\d,]*\\d}", TR_EARLY},
    {"| Total wallclock time elapsed since start  | {time}s", REPORT, .opens = WALL},
    {"| Total CPU/wall time elapsed since start  | {cpu}s |  | {time}s", REPORT,
     .opens = CPU_AND_WALL},
    {"| Total wallclock time elapsed  | {} {max}s {#} |{:$}", REPORT, .opens = SPREAD},
    {"| {region} | {calls} | {time}s |", .in = WALL},
    {"| {region} | {calls} | {cpu}s | {#}% | {time}s |", .in = CPU_AND_WALL},
    {"| {region} | {calls} | {min}s {#} | {time}s | {max}s {#} |", .in = SPREAD},
    {"| {region} | {calls} | {min}s {#} |" QUANTILE " {time}s |" QUANTILE " {max}s", .in = SPREAD},
    {"+--------", TR_CLOSES | TR_ENDS, ANY},
    {0},
};

const tr_dialect tr_dialect_dealii = {"dealii", "deal.II", RULES};
