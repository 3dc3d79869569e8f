#include "measure/preload.h"

#include "measure/benchmark.h"

static const char CORE[] = "libtreering-probe.so";

/* Beside the program in a build folder; in the library folder of an installation. */
static char *find_folder(GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = g_path_get_dirname(program ? program : ".");
    g_autofree char *installed =
        g_canonicalize_filename(TR_LIBRARIES_FROM_PROGRAM, program ? beside : NULL);
    const char *folders[] = {g_getenv("TREERING_PROBE_PATH"), beside, installed};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = folders[i] ? g_build_filename(folders[i], CORE, NULL) : NULL;
        if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_canonicalize_filename(folders[i], NULL);
    }
    g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                "%s is neither in %s nor in %s; TREERING_PROBE_PATH names another folder", CORE,
                beside, installed);
    return NULL;
}

static void append_to(GArray *variables, const char *name, const char *entry)
{
    const char *before =
        tr_pairs_get(variables, name) ? tr_pairs_get(variables, name) : g_getenv(name);
    g_autofree char *value =
        before && *before ? g_strconcat(before, ":", entry, NULL) : g_strdup(entry);
    tr_pairs_set(variables, name, value);
}

bool tr_preload_probe(const char *output, GArray *variables, GError **error)
{
    g_autofree char *folder = find_folder(error);
    if (!folder)
        return false;
    g_autofree char *core = g_build_filename(folder, CORE, NULL);
    bool has_blank = strchr(folder, ' '); /* which would part the entries of LD_PRELOAD */
    if (has_blank)
        append_to(variables, "LD_LIBRARY_PATH", folder);
    append_to(variables, "LD_PRELOAD", has_blank ? CORE : core);
    tr_pairs_set(variables, "KOKKOS_TOOLS_LIBS", core);
    tr_pairs_set(variables, "KOKKOS_PROFILE_LIBRARY", core); /* its name before Kokkos 3.7 */
    tr_pairs_set(variables, "TREERING_PROBE_DIR", output);
    return true;
}
