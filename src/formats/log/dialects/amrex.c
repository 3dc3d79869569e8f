/* AMReX's TinyProfiler: a table of exclusive times, and one of inclusive ones. The tables that
 * follow, for each "REGION", count the same time again. */
#include "formats/log/dialect.h"

enum { EXCLUSIVE = 1, INCLUSIVE = 2 };

static const tr_rule RULES[] = {
    {"MPI initialized with {ranks} MPI process", TR_EARLY},
    {"OMP initialized with {threads} OMP thread", TR_EARLY},
    {"{:CUDA|HIP|SYCL} initialized with {gpus} {:device|GPU(?! per)}", TR_EARLY},
    {"{:CUDA|HIP|SYCL} initialized with 1 GPU per MPI rank; {gpus} GPU", TR_EARLY},
    {"AMReX ({version:[^)]*}) initialized", TR_STARTS},
    {"Run time = {time}", TR_REPLACES},
    {"Total Time  : {time}", TR_REPLACES},
    {"Average number of zones advanced per microsecond: {value}", .merit = TR_RATE("zones/us")},
    {"TinyProfiler total time across processes [min...avg...max]: {}...{}... {max:[-+\\de.]+}",
     TR_REPORTS | TR_BEGINS | TR_REPLACES, .opens = EXCLUSIVE},
    {"{region} {calls} {own_min} {own} {own_max} {#}%", TR_REPLACES, EXCLUSIVE},
    {"Name  NCalls  Incl. Min", .in = EXCLUSIVE, .opens = INCLUSIVE},
    {"{region} {calls} {min} {time} {max} {#}%", TR_REPLACES, INCLUSIVE},
    {"--------", TR_CLOSES | TR_ENDS, INCLUSIVE},
    {0},
};

const tr_dialect tr_dialect_amrex = {"amrex", "AMReX", RULES};
