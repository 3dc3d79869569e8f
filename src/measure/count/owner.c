#include "measure/count/owner.h"

#include "base/text.h"

tr_whereabouts tr_whereabouts_of(const char *function, const char *module)
{
    static GRegex *mpi_names, *mpi_modules, *openmp_names, *openmp_modules, *system_modules;
    if (tr_text_matches(&mpi_names, "^P?MPIX?_[A-Z][a-z]", function) ||
        tr_text_matches(&mpi_modules,
                        "(^|/)(lib(mpi|mpich|mpifort|mpi_\\w+|open-pal|open-rte|pmix?2?|uc[mpst]|"
                        "fabric|event_\\w+)[-.]|mca_)[^/]*\\z",
                        module))
        return TR_IN_MPI;
    if (tr_text_matches(&openmp_names, "^(__kmp|GOMP_|gomp_)", function) ||
        tr_text_matches(&openmp_modules, "(^|/)lib(gomp|i?omp5?|nvomp|craymp)[-.][^/]*\\z", module))
        return TR_IN_OPENMP;
    return tr_text_matches(
               &system_modules,
               "(^|/)(libc|libpthread|librt|ld|libtreering-probe)[-.][^/]*\\z|^\\[vdso\\]", module)
               ? TR_IN_SYSTEM
               : TR_IN_PROGRAM;
}

GHashTable *tr_function_counts_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void tr_add_to_function(GHashTable *functions, const char *name, double count)
{
    name = *name ? name : "(parallel region)";
    if (!g_hash_table_contains(functions, name))
        g_hash_table_insert(functions, g_strdup(name), g_new0(double, 1));
    *(double *)g_hash_table_lookup(functions, name) += count;
}
