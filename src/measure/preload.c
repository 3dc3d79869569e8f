#include "measure/preload.h"

#include "base/text.h"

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

static const char *linked(const GArray *libraries, const char *pattern, GRegex **cache)
{
    for (size_t i = 0; i < libraries->len; i++)
        if (tr_text_matches(cache, pattern, g_array_index(libraries, tr_pair, i).name))
            return g_array_index(libraries, tr_pair, i).name;
    return NULL;
}

static const char *mpi_of(const GArray *libraries)
{
    static GRegex *mpi;
    return linked(libraries, "^lib(mpi|mpich|mpi_(cray|gnu|intel|ibm|nvidia|amd)(_\\d+)?)\\.so",
                  &mpi);
}

/* Wrappers for another MPI would crash the program, so they have to ask for the same library. */
static char *find_wrappers(const char *folder, const char *mpi)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(GArray) libraries = g_pattern_match_simple("libtreering-probe-*.so", name)
                                          ? tr_linked_libraries(path)
                                          : NULL;
        if (libraries && g_strcmp0(mpi_of(libraries), mpi) == 0)
            return g_strdup(name);
    }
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

bool tr_preload_probe(const tr_program *program, const char *output, GArray *variables,
                      tr_notes *notes, GError **error)
{
    static GRegex *fortran;
    g_autofree char *folder = find_folder(error);
    if (!folder)
        return false;
    const char *mpi = mpi_of(program->libraries);
    g_autofree char *wrappers = mpi ? find_wrappers(folder, mpi) : NULL,
                    *core = g_build_filename(folder, CORE, NULL);
    if (mpi && !wrappers)
        tr_note(notes,
                "MPI calls are not measured, since %s has no wrappers for %s; docs/probe.md says "
                "how to build them",
                folder, mpi);
    if (linked(program->libraries, "^libmpi_(mpifh|usempi)", &fortran))
        tr_note(notes,
                "MPI calls from Fortran bypass the wrappers in Open MPI, and are not measured");
    bool has_blank = strchr(folder, ' '); /* which would part the entries of LD_PRELOAD */
    if (has_blank)
        append_to(variables, "LD_LIBRARY_PATH", folder);
    const char *names[] = {CORE, wrappers};
    for (size_t i = 0; i < G_N_ELEMENTS(names) && names[i]; i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        append_to(variables, "LD_PRELOAD", has_blank ? names[i] : path);
    }
    tr_pairs_set(variables, "KOKKOS_TOOLS_LIBS", core);
    tr_pairs_set(variables, "KOKKOS_PROFILE_LIBRARY", core); /* its name before Kokkos 3.7 */
    tr_pairs_set(variables, "TREERING_PROBE_DIR", output);
    return true;
}
