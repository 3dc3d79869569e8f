/* CP2K lists its routines without their callers, each with its own time and its total. */
#include "formats/log/dialect.h"

enum { TIMING = 1 };

static const tr_rule RULES[] = {
    {"CP2K| version string:  {:(CP2K version )?}{version}", TR_STARTS},
    {"GLOBAL| Total number of message passing processes {ranks}"},
    {"GLOBAL| Number of threads for this process {threads}"},
    {"GLOBAL| Project name {project}"},
    {"DBCSR| ACC: Number of devices/node {gpus_per_node}"},
    {"- Atoms: {atoms}"},
    {"SUBROUTINE  CALLS  ASD  SELF TIME  TOTAL TIME", TR_TELLS | TR_BEGINS, .opens = TIMING},
    {"CP2K {#} {#} {#} {#} {time} {max}", TR_REPLACES, TIMING},
    {"{region:\\S+} {calls} {#} {own} {own_max} {time} {max}", TR_REPLACES, TIMING},
    {"--------", TR_CLOSES | TR_ENDS, TIMING},
    {0},
};

const tr_dialect tr_dialect_cp2k = {"cp2k", "CP2K", RULES, .needs_whole = true};
