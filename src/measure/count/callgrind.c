#include "measure/count/callgrind.h"

#include <unistd.h>

#include "data/profile/measure.h"
#include "formats/binary/names.h"
#include "formats/profile/load.h"
#include "measure/count/owner.h"

/* A child of fork would inherit its parent's counts, and exec would lose them, so they are written
 * out before each. */
void tr_become_callgrind(const char *folder, char *const *program)
{
    static const char *const WORDS[] = {"valgrind",
                                        "-q",
                                        "--tool=callgrind",
                                        "--trace-children=yes",
                                        "--vgdb=no",
                                        "--fair-sched=try",
                                        "--dump-line=no",
                                        "--dump-before=fork",
                                        "--dump-before=execve",
                                        NULL};
    g_autoptr(GString) file = g_string_new(folder);
    g_string_replace(file, "%", "%%", 0);
    g_string_append(g_string_prepend(file, "--callgrind-out-file="), "/callgrind.out.%p");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (const char *const *word = WORDS; *word; word++)
        g_strv_builder_add(words, *word);
    g_strv_builder_add(words, file->str);
    for (; *program; program++)
        g_strv_builder_add(words, *program);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    execvp(*argv, argv);
}

/* All that MPI calls is MPI's. The OpenMP runtime also calls the program's parallel regions. */
static tr_whereabouts locate(tr_whereabouts caller, const char *name, const char *module)
{
    tr_whereabouts own = tr_whereabouts_of(name, module ? module : "");
    return caller == TR_IN_MPI || own == TR_IN_SYSTEM ? caller : own;
}

/* The copies and parts that a compiler makes of a function differ from build to build, so they
 * count for that function. Callgrind has demangled C++ already. */
static void add_function(GHashTable *functions, const char *symbol, double count)
{
    const char *clone = strstr(symbol, " [clone ");
    g_autofree char *name =
        strpbrk(symbol, "(< ")
            ? g_strndup(symbol, clone ? (size_t)(clone - symbol) : strlen(symbol))
            : tr_function_name(symbol);
    tr_add_to_function(functions, name, count);
}

static bool add_process(const tr_study *study, GHashTable *functions, GError **error)
{
    const tr_run *run = tr_study_run(study, 0);
    tr_measure measure = {0};
    if (!tr_measure_find(&measure, study, "Ir (exc)", error))
        return false;
    g_autofree double *own = tr_measure_rows(&measure, run);
    g_autofree tr_whereabouts *places = g_new(tr_whereabouts, run->rows);
    for (size_t row = 0; row < run->rows; row++) {
        const char *name = study->tree->name[run->node[row]];
        places[row] =
            locate(run->parent[row] == TR_NO_NODE ? TR_IN_PROGRAM : places[run->parent[row]], name,
                   tr_tree_origin(study->tree, run->node[row]).module);
        if (places[row] == TR_IN_PROGRAM && own[row] >= 0.5)
            add_function(functions, name, round(own[row]));
    }
    return true;
}

/* A dump may hold no costs, and the file of a process that was replaced is empty. */
bool tr_read_callgrind_counts(const char *path, GHashTable *functions, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) runs = tr_load(&path, 1, &(tr_load_opts){0}, NULL, &failure);
    if (!runs)
        return failure->code == TR_ERROR_FOREIGN ||
               tr_fail(error, failure->code, "%s", failure->message);
    g_autoptr(tr_study) study = tr_study_new(g_steal_pointer(&runs), error);
    return study && add_process(study, functions, error);
}
