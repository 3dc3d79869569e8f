/* The modules, in the order in which they start and write. */
#include "core/module.h"

extern const probe_module probe_regions, probe_kokkos, probe_io, probe_mpi;

const probe_module *const probe_modules[] = {&probe_regions, &probe_kokkos, &probe_io, &probe_mpi,
                                             NULL};
