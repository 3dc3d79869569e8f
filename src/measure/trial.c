#include "measure/trial.h"

#include <glib/gstdio.h>

#include "base/files.h"
#include "base/number.h"
#include "measure/deck.h"
#include "measure/preload.h"
#include "measure/record.h"

typedef struct {
    char *folder, *output, *probe, *log;
    GPtrArray *launcher, *command; /* the second is NULL-terminated */
    GArray *variables, *deck;
    const tr_program *program;
} setup;

static void clear_setup(setup *s)
{
    g_free(s->folder);
    g_free(s->output);
    g_free(s->probe);
    g_free(s->log);
    g_ptr_array_unref(s->launcher);
    g_ptr_array_unref(s->command);
    g_array_unref(s->variables);
    g_array_unref(s->deck);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(setup, clear_setup)

tr_lab *tr_lab_new(const char *folder, bool is_alone, tr_notes *notes)
{
    tr_lab lab = {
        g_canonicalize_filename(folder, NULL),
        is_alone,
        tr_machine_new(),
        tr_checkout_here(),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tr_program_free),
        notes};
    return g_memdup2(&lab, sizeof lab);
}

void tr_lab_free(tr_lab *lab)
{
    g_free(lab->folder);
    tr_machine_free(lab->machine);
    tr_checkout_clear(&lab->checkout);
    g_hash_table_unref(lab->programs);
    g_free(lab);
}

char *tr_case_folder(const tr_lab *lab, const tr_case *c, const char *kind)
{
    return g_strdup_printf("%s/.%s/%s", lab->folder, kind, c->name);
}

static setup new_setup(const tr_lab *lab, const tr_case *c, int repetition)
{
    g_autofree char *all = tr_case_folder(lab, c, "work");
    setup s = {.folder = g_strdup_printf("%s/r%d", all, repetition),
               .launcher = g_ptr_array_new_with_free_func(g_free),
               .command = g_ptr_array_new_with_free_func(g_free),
               .variables = tr_pairs_new(),
               .deck = tr_pairs_new()};
    s.output = g_build_filename(s.folder, "output", NULL);
    s.probe = c->benchmark->probe ? g_build_filename(s.folder, "probe", NULL) : NULL;
    s.log = g_build_filename(s.folder, "log.txt", NULL);
    return s;
}

char *tr_trial_log(const tr_lab *lab, const tr_case *c, int repetition)
{
    g_auto(setup) s = new_setup(lab, c, repetition);
    return g_steal_pointer(&s.log);
}

static bool find_program(tr_lab *lab, const tr_case *c, setup *s, GError **error)
{
    char **firsts[] = {(char **)s->command->pdata,
                       s->launcher->len > 0 ? (char **)s->launcher->pdata : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(firsts) && firsts[i]; i++) {
        g_autofree char *found = g_find_program_in_path(*firsts[i]);
        if (!found)
            return tr_fail(error, TR_ERROR_USAGE, "'%s' is not an executable file%s", *firsts[i],
                           strchr(*firsts[i], '/') ? "" : " on the PATH");
    }
    const char *given = c->benchmark->cmake_cache;
    g_autofree char *path = tr_find_program(*firsts),
                    *cache = given ? tr_case_fill(c, given, s->output, error) : NULL;
    g_autofree char *key = g_strconcat(path, "\n", cache, NULL);
    s->program = g_hash_table_lookup(lab->programs, key);
    if (!s->program && (cache || !given) && (s->program = tr_program_new(path, cache, error)))
        g_hash_table_insert(lab->programs, g_steal_pointer(&key), (tr_program *)s->program);
    return s->program;
}

/* The plan has shown that the benchmark's texts can be filled in. */
static bool fill_setup(tr_lab *lab, const tr_case *c, setup *s, GError **error)
{
    const tr_benchmark *b = c->benchmark;
    if (!tr_case_fill_words(c, b->launcher, s->output, s->launcher, error) ||
        !tr_case_fill_words(c, b->command, s->output, s->command, error))
        return false;
    g_ptr_array_add(s->command, NULL);
    tr_pairs_set(s->variables, "TREERING_OUTPUT", s->output);
    if (c->threads > 0)
        tr_pairs_set(s->variables, "OMP_NUM_THREADS", tr_number_exact(c->threads).text);
    for (size_t i = 0; i < b->variables->len; i++) {
        g_autofree char *value =
            tr_case_fill(c, g_array_index(b->variables, tr_pair, i).text, s->output, NULL);
        tr_pairs_set(s->variables, g_array_index(b->variables, tr_pair, i).name, value);
    }
    for (size_t i = 0; i < b->inputs->len; i++) {
        g_autofree char *path = tr_case_fill(c, b->inputs->pdata[i], s->output, NULL);
        if (!tr_read_deck(path, s->deck, error))
            return false;
    }
    return find_program(lab, c, s, error);
}

bool tr_check_case(tr_lab *lab, const tr_case *c, GError **error)
{
    g_auto(setup) s = new_setup(lab, c, 0);
    return fill_setup(lab, c, &s, error) &&
           (!s.probe || tr_preload_probe(s.program, s.probe, s.variables, lab->notes, error));
}

static bool make_folders(const setup *s, GError **error)
{
    tr_remove_tree(s->folder); /* of an earlier try */
    return tr_make_folder(s->output, error) && (!s->probe || tr_make_folder(s->probe, error));
}

/* Ranks are the launcher's to place. So are threads, once the user has said where they go. */
static void pin(const tr_lab *lab, const tr_case *c, setup *s)
{
    static const char *const PLACING[] = {"OMP_PLACES", "OMP_PROC_BIND", "KMP_AFFINITY",
                                          "GOMP_CPU_AFFINITY"};
    bool is_ours = c->benchmark->pin && c->threads > 0 && c->ranks == 0 && s->launcher->len == 0;
    for (size_t i = 0; i < G_N_ELEMENTS(PLACING); i++)
        is_ours &= !g_getenv(PLACING[i]) && !tr_pairs_get(s->variables, PLACING[i]);
    g_autofree char *places = is_ours ? tr_machine_pin(lab->machine, c->threads) : NULL;
    if (places) {
        tr_pairs_set(s->variables, "OMP_PLACES", places);
        tr_pairs_set(s->variables, "OMP_PROC_BIND", "close");
    } else if (is_ours) {
        tr_note(lab->notes, "%d thread%s not pinned, since %s", c->threads,
                c->threads == 1 ? " is" : "s are",
                tr_machine_has_hwloc() ? "fewer processors are available"
                                       : "this build has no hwloc");
    }
}

/* Behind a launcher the probe is loaded through env(1): into every rank, and not into the launcher.
 */
static GPtrArray *full_command(const setup *s, const GArray *preloading)
{
    GPtrArray *words = g_ptr_array_copy(s->launcher, (GCopyFunc)(void (*)(void))g_strdup, NULL);
    for (size_t i = 0; s->launcher->len > 0 && i < preloading->len; i++) {
        if (i == 0)
            g_ptr_array_add(words, g_strdup("env"));
        g_ptr_array_add(words, g_strjoin("=", g_array_index(preloading, tr_pair, i).name,
                                         g_array_index(preloading, tr_pair, i).text, NULL));
    }
    for (size_t i = 0; i < s->command->len; i++)
        g_ptr_array_add(words, g_strdup(s->command->pdata[i]));
    return words;
}

static char **with_variables(char **environment, const GArray *variables)
{
    for (size_t i = 0; i < variables->len; i++)
        environment = g_environ_setenv(environment, g_array_index(variables, tr_pair, i).name,
                                       g_array_index(variables, tr_pair, i).text, true);
    return environment;
}

/* Files get their times from a coarser clock than ours, perhaps a server's; so one is asked. */
static int64_t file_time_ns(const char *path)
{
    GStatBuf status = {0};
    g_stat(path, &status);
    return status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
}

static bool finish(const tr_lab *lab, const setup *s, tr_record record, int64_t since_ns,
                   GError **error)
{
    const tr_benchmark *b = record.c->benchmark;
    g_auto(tr_log) log = tr_read_log(s->log, b->figures);
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < b->profiles->len; i++)
        g_ptr_array_add(named, tr_case_fill(record.c, b->profiles->pdata[i], s->output, NULL));
    tr_traces traces = {
        named,         s->probe,    s->output, log.has_kokkos_report ? s->log : NULL,
        lab->is_alone, lab->folder, since_ns};
    bool is_ok = record.outcome->ending == TR_ENDED_OK;
    g_autoptr(tr_study) profile = is_ok ? tr_collect_profile(&traces, lab->notes) : NULL;
    if (is_ok && s->probe &&
        (!profile || (named->len == 0 && strcmp(tr_study_run(profile, 0)->format, "probe") != 0)))
        tr_note(lab->notes,
                "the probe saw no region, MPI call or file in %s; it cannot enter a static program",
                s->program->path);
    for (size_t i = 0; is_ok && i < b->figures->len; i++)
        if (isnan(log.figures[i]))
            tr_note(lab->notes, "in some runs, no line of the output gave the figure '%s'",
                    g_array_index(b->figures, tr_figure, i).name);
    record.log = &log;
    record.profile = profile;
    return tr_write_record(lab, &record, error);
}

bool tr_run_trial(tr_lab *lab, const tr_case *c, int repetition, tr_outcome *outcome,
                  GError **error)
{
    enum { FILE_CLOCK_TICK_US = 10000 };
    g_auto(setup) s = new_setup(lab, c, repetition);
    g_autoptr(GArray) preloading = tr_pairs_new();
    g_usleep(FILE_CLOCK_TICK_US); /* so that what the last run wrote is older than this one */
    if (!fill_setup(lab, c, &s, error) || !make_folders(&s, error))
        return false;
    for (size_t i = 0; s.probe && i < s.variables->len; i++)
        if (g_str_has_prefix(g_array_index(s.variables, tr_pair, i).name, "LD_"))
            tr_pairs_set(preloading, g_array_index(s.variables, tr_pair, i).name,
                         g_array_index(s.variables, tr_pair, i).text);
    if (s.probe && !tr_preload_probe(s.program, s.probe, preloading, lab->notes, error))
        return false;
    int64_t since_ns = file_time_ns(s.output);
    g_autoptr(GDateTime) date = g_date_time_new_now_utc();
    pin(lab, c, &s);
    g_autoptr(GPtrArray) words = full_command(&s, preloading);
    g_auto(GStrv) environment = with_variables(g_get_environ(), s.variables);
    environment = s.launcher->len > 0 ? environment : with_variables(environment, preloading);
    bool ok = tr_run_process((char **)words->pdata, environment, s.log, c->benchmark->timeout_s,
                             outcome, error);
    tr_machine_unpin(lab->machine);
    tr_record record = {c, repetition, date, environment, s.deck, s.program, outcome};
    return ok && (repetition == 0 || outcome->ending == TR_ENDED_INTERRUPTED ||
                  finish(lab, &s, record, since_ns, error));
}
