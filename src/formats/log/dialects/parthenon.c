/* Parthenon, Athena++ and AthenaK print a whole time and a rate, but no regions. */
#include "formats/log/dialect.h"

enum { SUMMARY = 1 };

static void name_athena(tr_timers *t, const tr_match *match G_GNUC_UNUSED)
{
    g_hash_table_insert(t->settings, g_strdup("application_name"), g_strdup("Athena"));
}

static const tr_rule RULES[] = {
    {"Number of parallel ranks = {ranks}", TR_EARLY},
    {"Setup complete, executing driver", TR_STARTS},
    {"Setup complete, entering main loop", TR_STARTS, .take = name_athena},
    {"Setup complete, executing task list", TR_STARTS, .take = name_athena},
    {"Root grid = {root_grid:\\d+ x \\d+ x \\d+} MeshBlocks"},
    {"Driver failed", TR_FAILS},
    {"Driver completed", .opens = SUMMARY},
    {"Driver timed out", .opens = SUMMARY},
    {"Terminating on ", .opens = SUMMARY},
    {"time={#} cycle={cycles}", .in = SUMMARY},
    {"Number of MeshBlocks = {mesh_blocks};", .in = SUMMARY},
    {"walltime used = {time}", TR_REPLACES | TR_TELLS},
    {"cpu time used  = {time}", TR_REPLACES | TR_TELLS}, /* of one rank */
    {"omp wtime used = {time}", TR_REPLACES},
    {"zone-cycles/wallsecond = {value}", .merit = TR_RATE("zone-cycles/s")},
    {"zone-cycles/cpu_second = {value}", .merit = TR_RATE("zone-cycles/s")},
    {"zone-cycles/omp_wsecond = {value}", .merit = TR_RATE("zone-cycles/s")},
    {0},
};

const tr_dialect tr_dialect_parthenon = {"parthenon", "Parthenon", RULES};
