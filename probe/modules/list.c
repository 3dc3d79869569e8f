/* The modules, in the order in which they start and write. */
#include "core/module.h"

extern const probe_module probe_regions, probe_kokkos, probe_io, probe_mpi, probe_trace,
    probe_count, probe_sampler;

const probe_module *const probe_modules[] = {&probe_regions,
                                             &probe_kokkos,
                                             &probe_io,
                                             &probe_mpi,
                                             &probe_trace,
                                             &probe_count,
#if TR_HAVE_LIBUNWIND
                                             &probe_sampler,
#endif
                                             NULL};
