#include "measure/count.h"

#include "base/text.h"
#include "data/profile/measure.h"
#include "formats/profile/load.h"
#include "formats/profile/own/record.h"

/* Ranks on different nodes may have the same process id. A child of fork would inherit its parent's
 * counts, and exec would lose them, so they are written out before each. */
static const char SCRIPT[] =
    "exec valgrind -q --tool=callgrind --trace-children=yes --vgdb=no --fair-sched=try "
    "--dump-line=no --dump-before=fork --dump-before=execve "
    "--callgrind-out-file=\"$0/callgrind.out.$(uname -n).%p\" \"$@\"";

bool tr_check_counter(GError **error)
{
    g_autofree char *path = g_find_program_in_path("valgrind");
    return path ||
           tr_fail(error, TR_ERROR_USAGE, "--count needs valgrind, which is not on the PATH");
}

void tr_add_counter(GStrvBuilder *words, const char *folder)
{
    g_autoptr(GString) pattern = g_string_new(folder);
    g_string_replace(pattern, "%", "%%", 0);
    const char *const all[] = {"/bin/sh", "-c", SCRIPT, pattern->str};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_strv_builder_add(words, all[i]);
}

typedef enum { IN_PROGRAM, IN_OPENMP, IN_MPI } whereabouts;

/* All that MPI calls is MPI's. The OpenMP runtime also calls the program's parallel regions. */
static whereabouts locate(whereabouts caller, const char *name, const char *module)
{
    static GRegex *mpi_names, *mpi_modules, *openmp_names, *openmp_modules, *system_modules;
    if (caller == IN_MPI || tr_text_matches(&mpi_names, "^P?MPIX?_[A-Z][a-z]", name) ||
        tr_text_matches(&mpi_modules,
                        "(^|/)(lib(mpi|mpich|mpifort|mpi_\\w+|open-pal|open-rte|pmix?2?|uc[mpst]|"
                        "fabric|event_\\w+)[-.]|mca_)[^/]*\\z",
                        module))
        return IN_MPI;
    if (tr_text_matches(&openmp_names, "^(__kmp|GOMP_|gomp_)", name) ||
        tr_text_matches(&openmp_modules, "(^|/)lib(gomp|i?omp5?|nvomp|craymp)[-.][^/]*\\z", module))
        return IN_OPENMP;
    return tr_text_matches(&system_modules, "(^|/)(libc|libpthread|librt|ld)[-.][^/]*\\z", module)
               ? caller
               : IN_PROGRAM;
}

static bool add_process(tr_run *sum, tr_column *column, const tr_study *study, const tr_run *run,
                        double *total, GError **error)
{
    tr_measure measure = {0};
    if (!tr_measure_find(&measure, study, "Ir (exc)", error))
        return false;
    g_autofree double *own = tr_measure_rows(&measure, run);
    g_autofree whereabouts *places = g_new(whereabouts, run->rows);
    for (size_t row = 0; row < run->rows; row++) {
        const char *name = study->tree->name[run->node[row]],
                   *module = tr_tree_origin(study->tree, run->node[row]).module;
        places[row] = locate(run->parent[row] == TR_NO_NODE ? IN_PROGRAM : places[run->parent[row]],
                             name, module ? module : "");
        if (places[row] != IN_PROGRAM || !(own[row] >= 0.5))
            continue;
        tr_node function = tr_tree_child(sum->tree, TR_NO_NODE, tr_str_of(name), error);
        if (function == TR_NO_NODE)
            return false;
        tr_column_add(column, function, TR_WHOLE_RUN, round(own[row]));
        *total += round(own[row]);
    }
    return true;
}

/* A dump may hold no costs, and the file of a process that was replaced is empty. */
static bool add_file(tr_run *sum, tr_column *column, const char *path, double *total,
                     GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) runs = tr_load(&path, 1, &(tr_load_opts){0}, NULL, &failure);
    if (!runs)
        return failure->code == TR_ERROR_FOREIGN ||
               tr_fail(error, failure->code, "%s", failure->message);
    g_autoptr(tr_study) study = tr_study_new(g_steal_pointer(&runs), error);
    return study && add_process(sum, column, study, tr_study_run(study, 0), total, error);
}

tr_study *tr_collect_counts(const char *folder, double *total, GError **error)
{
    g_autoptr(GPtrArray) runs = tr_runs_new();
    tr_run *sum = tr_run_new(folder, "callgrind");
    g_ptr_array_add(runs, sum);
    tr_metric metric = tr_metric_named(TR_COUNT_METRIC, NULL, NULL);
    metric.kind = TR_KIND_EXCLUSIVE;
    metric.better = TR_BETTER_LOWER;
    tr_column *column = tr_run_add_column(sum, &metric);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    *total = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!add_file(sum, column, path, total, error))
            return NULL;
    }
    if (*total == 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "valgrind has left no counts in %s", folder);
        return NULL;
    }
    sum->ranks = 1;
    tr_run_finish(sum, true);
    return tr_study_new(g_steal_pointer(&runs), error);
}
