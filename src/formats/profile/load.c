#include "formats/profile/load.h"

#include <stdlib.h>

#include "base/context.h"
#include "base/text.h"
#include "formats/log/log.h"
#include "formats/profile/gather.h"
#include "formats/profile/lookalikes.h"

enum { PROGRESS_EVERY_US = 250 * 1000 };

typedef struct {
    GPtrArray *runs;
    tr_notes *notes;
    GError *error;
    tr_deferral deferral;
} outcome;

typedef struct {
    const tr_load_opts *opts;
    tr_read_opts read;
    GArray *units;
    outcome *outcomes;
    bool reads_deferred;           /* the second round, for traces */
    GAsyncQueue *finished;         /* a token from each worker that has run out of files */
    int next_unit, stop, read_kib; /* atomic */
} job;

static bool is_bad(const tr_unit *unit, const GError *error)
{
    return error && error->code != TR_ERROR_FAILED_RUN &&
           (unit->finding != TR_FOUND_IN_FOLDER || error->code != TR_ERROR_FOREIGN);
}

/* Files are claimed in order, so when one stops the job, all before it still get read, and the
 * error that is reported is always the first. */
static void *work(void *data)
{
    job *j = data;
    while (!g_atomic_int_get(&j->stop)) {
        size_t i = (size_t)g_atomic_int_add(&j->next_unit, 1);
        if (i >= j->units->len)
            break;
        const tr_unit *unit = &g_array_index(j->units, tr_unit, i);
        outcome *result = &j->outcomes[i];
        if (j->reads_deferred && !result->deferral.is_deferred)
            continue;
        if (j->reads_deferred)
            g_clear_error(&result->error);
        else
            *result = (outcome){tr_runs_new(), tr_notes_new()};
        bool may_defer = !j->reads_deferred && unit->finding == TR_FOUND_IN_FOLDER;
        tr_source source = {.path = unit->path,
                            .files = unit->files,
                            .finding = unit->finding,
                            .opts = &j->read,
                            .progress_kib = &j->read_kib,
                            .deferral = may_defer ? &result->deferral : NULL,
                            .runs = result->runs,
                            .notes = result->notes};
        if (!tr_read_source(&source, unit->reader, unit->metadata, &result->error))
            g_ptr_array_set_size(result->runs, 0);
        if (!j->opts->skip_bad && is_bad(unit, result->error))
            g_atomic_int_set(&j->stop, true);
    }
    g_async_queue_push(j->finished, j);
    return NULL;
}

static void read_all(job *j)
{
    double total_kib = 1;
    for (size_t i = 0; i < j->units->len; i++)
        total_kib += (double)g_array_index(j->units, tr_unit, i).size_bytes / 1024;

    size_t wanted = tr_thread_count(j->opts->threads);
    g_autoptr(GPtrArray) workers = g_ptr_array_new();
    while (workers->len < MIN(wanted, j->units->len)) {
        GThread *worker = tr_thread_start("reader", work, j);
        if (!worker)
            break;
        g_ptr_array_add(workers, worker);
    }
    if (workers->len == 0)
        work(j);
    bool shows_progress = false;
    for (size_t running = workers->len; running > 0;) {
        if (g_async_queue_timeout_pop(j->finished, PROGRESS_EVERY_US)) {
            running--;
        } else {
            tr_progress("reading", MIN(g_atomic_int_get(&j->read_kib) / total_kib, 1), "");
            shows_progress = true;
        }
    }
    if (shows_progress)
        tr_progress_end();
    for (size_t i = 0; i < workers->len; i++)
        g_thread_join(workers->pdata[i]);
}

static bool is_within(const char *path, GHashTable *folders)
{
    g_autofree char *rest = g_strdup(path);
    for (char *slash = NULL; (slash = strrchr(rest, '/'));) {
        *slash = '\0';
        if (g_hash_table_contains(folders, rest))
            return true;
    }
    return false;
}

/* Files that a pattern tells apart are different runs. */
static char *kinship(const tr_unit *unit, const char *kin)
{
    g_autofree char *folder = g_path_get_dirname(unit->path);
    GString *key = g_string_append(g_string_new(kin), folder);
    for (size_t m = 0; m < unit->metadata->len; m++)
        g_string_append_printf(key, "\n%s", (char *)unit->metadata->pdata[m]);
    return g_string_free(key, false);
}

static bool is_profile(const tr_run *run)
{
    return !tr_run_is_logged(run) && !tr_format_holds_results(run->format);
}

/* A trace is read unless its folder, or one above, has a profile or a run's record. */
static void read_deferred(job *j)
{
    bool any = false;
    for (size_t i = 0; i < j->units->len; i++)
        any |= j->outcomes[i].deferral.is_deferred;
    if (!any || j->stop)
        return;
    g_autoptr(GHashTable) profiled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < j->units->len; i++)
        if (g_error_matches(j->outcomes[i].error, TR_ERROR, TR_ERROR_FAILED_RUN) ||
            (j->outcomes[i].runs->len > 0 && is_profile(j->outcomes[i].runs->pdata[0])))
            g_hash_table_add(
                profiled, g_path_get_dirname(g_array_index(j->units, tr_unit, i).files->pdata[0]));
    for (size_t i = 0; i < j->units->len; i++) {
        tr_unit *unit = &g_array_index(j->units, tr_unit, i);
        tr_deferral *deferral = &j->outcomes[i].deferral;
        deferral->is_deferred = deferral->is_deferred && !is_within(unit->path, profiled);
        if (!deferral->is_deferred || !deferral->kin)
            continue;
        char *key = kinship(unit, deferral->kin);
        tr_unit *first = g_hash_table_lookup(firsts, key);
        g_hash_table_insert(firsts, key, first ? first : unit);
        if (first)
            g_ptr_array_add(first->files, g_strdup(unit->path));
        deferral->is_deferred = !first;
    }
    j->reads_deferred = true;
    j->next_unit = 0;
    read_all(j);
}

/* In a folder with profiles, the logs and a harness's results are of the same runs. */
static void prefer_profiles(const job *j, size_t inputs, tr_notes *notes)
{
    g_autofree bool *has_profile = g_new0(bool, inputs);
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    for (size_t i = 0; i < j->units->len && j->outcomes[i].runs; i++)
        if (j->outcomes[i].runs->len > 0 && is_profile(j->outcomes[i].runs->pdata[0]))
            has_profile[g_array_index(j->units, tr_unit, i).input] = true;
    for (size_t i = 0; i < j->units->len && j->outcomes[i].runs; i++) {
        const tr_unit *unit = &g_array_index(j->units, tr_unit, i);
        GPtrArray *runs = j->outcomes[i].runs;
        if (unit->finding != TR_FOUND_IN_FOLDER || !has_profile[unit->input] || runs->len == 0 ||
            is_profile(runs->pdata[0]))
            continue;
        g_ptr_array_add(passed, unit->path);
        g_ptr_array_set_size(runs, 0);
    }
    g_autofree char *list = tr_text_list(passed, 2);
    if (passed->len > 0)
        tr_note(notes, "the folder has profiles, so its logs are read only when named: %s", list);
}

/* The same note from many runs becomes one line. */
static void gather_notes(const GPtrArray *runs, tr_notes *notes)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < runs->len; i++) {
        const tr_notes *own = ((const tr_run *)runs->pdata[i])->notes;
        for (size_t n = 0; n < own->len; n++) {
            size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, own->pdata[n]));
            g_hash_table_insert(counts, own->pdata[n], GSIZE_TO_POINTER(count + 1));
        }
    }
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        for (size_t n = 0; n < run->notes->len; n++) {
            const char *note = run->notes->pdata[n];
            size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, note));
            if (count == 1)
                tr_note(notes, "%s: %s", run->path, note);
            else if (count > 1)
                tr_note(notes, "%s and %zu more: %s", run->path, count - 1, note);
            g_hash_table_remove(counts, note);
        }
    }
}

/* An input that added no run is fine if that is only because another one covers it. */
static bool is_covered(const char *path, const GPtrArray *read)
{
    g_autofree char *folder = realpath(path, NULL);
    for (size_t i = 0; folder && i < read->len; i++) {
        g_autofree char *file = realpath(read->pdata[i], NULL);
        size_t size = strlen(folder);
        if (file && strncmp(file, folder, size) == 0 && (file[size] == '/' || !file[size]))
            return true;
    }
    return false;
}

static bool check_inputs(const job *j, const char *const *paths, size_t count, const bool *served,
                         const GPtrArray *read, tr_notes *notes, GError **error)
{
    const char *ending = j->opts->ending;
    if (j->opts->are_guesses)
        return read->len > 0 || tr_fail(error, TR_ERROR_FOREIGN, "no profile");
    for (size_t i = 0; i < count; i++) {
        if (served[i] || !g_file_test(paths[i], G_FILE_TEST_IS_DIR) || is_covered(paths[i], read))
            continue;
        if (!j->opts->skip_bad || read->len == 0)
            return tr_fail(error, TR_ERROR_INPUT, "%s: no profile%s%s in this folder or below it%s",
                           paths[i], ending ? " named *" : "", ending ? ending : "",
                           ending ? ""
                                  : "; tables, folded stacks and Kokkos reports have to be named");
        tr_note(notes, "left out %s: no profile in this folder", paths[i]);
    }
    return read->len > 0 || tr_fail(error, TR_ERROR_INPUT,
                                    j->opts->since_ns > 0 ? "no such file was written"
                                                          : "none of the inputs could be read");
}

static bool report_failed_runs(const GPtrArray *failed, size_t others, tr_notes *notes,
                               GError **error)
{
    g_autofree char *list = tr_text_list(failed, 3);
    if (failed->len > 0 && others == 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: every run failed or timed out; each record or log has the end of its "
                       "output",
                       list);
    if (failed->len > 0)
        tr_note(notes, "left out %u run%s that failed or timed out: %s", failed->len,
                tr_plural(failed->len), list);
    return true;
}

/* `passed_over` holds the path of each file that is no profile, and then why it is none. */
static void note_lookalikes(const GPtrArray *read, const GPtrArray *passed_over, tr_notes *notes)
{
    g_autoptr(tr_lookalikes) known = passed_over->len > 0 ? tr_lookalikes_new(read) : NULL;
    for (size_t i = 0; i < passed_over->len; i += 2)
        tr_note_lookalike(known, passed_over->pdata[i], passed_over->pdata[i + 1], notes);
}

GPtrArray *tr_load(const char *const *paths, size_t count, const tr_load_opts *opts,
                   tr_notes *notes, GError **error)
{
    g_autoptr(GArray) units = tr_gather_units(paths, count, opts, error);
    if (!units)
        return NULL;
    g_autofree outcome *outcomes = g_new0(outcome, units->len);
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    job j = {.opts = opts, .units = units, .outcomes = outcomes, .finished = finished};
    g_autoptr(tr_patterns) patterns = NULL;
    if (!tr_patterns_find(&patterns, opts->log_patterns, paths, count, error))
        return NULL;
    j.read = opts->read;
    j.read.patterns = patterns;
    read_all(&j);
    read_deferred(&j);
    prefer_profiles(&j, count, notes);

    g_autoptr(GPtrArray) runs = tr_runs_new();
    g_autoptr(GPtrArray) read = g_ptr_array_new(); /* the first file of each unit that gave a run */
    g_autofree bool *served = g_new0(bool, count);
    g_autoptr(GPtrArray) failed = g_ptr_array_new(); /* the paths of records of runs that did */
    g_autoptr(GPtrArray) passed_over = g_ptr_array_new_with_free_func(g_free);
    bool ok = true;
    for (size_t i = 0; i < units->len && outcomes[i].runs; i++) {
        const tr_unit *unit = &g_array_index(units, tr_unit, i);
        g_autoptr(GError) failure = outcomes[i].error;
        g_autoptr(tr_notes) own = outcomes[i].notes;
        for (size_t n = 0; n < own->len; n++)
            tr_note(notes, "%s: %s", unit->path, (char *)own->pdata[n]);
        if (outcomes[i].runs->len > 0) {
            g_ptr_array_add(read, unit->files->pdata[0]);
            served[unit->input] = true;
        } else if (failure && failure->code == TR_ERROR_FAILED_RUN) {
            g_ptr_array_add(failed, unit->path);
            served[unit->input] = true;
        } else if (is_bad(unit, failure) && opts->skip_bad) {
            tr_note(notes, "left out %s", failure->message);
        } else if (is_bad(unit, failure) && ok) {
            g_propagate_error(error, g_steal_pointer(&failure));
            ok = false;
        } else if (failure && !outcomes[i].deferral.is_trace) {
            g_ptr_array_add(passed_over, g_strdup(unit->path));
            g_ptr_array_add(passed_over, g_strdup(failure->message));
        }
        g_ptr_array_extend_and_steal(runs, outcomes[i].runs);
    }
    if (!ok || (!opts->are_guesses && !report_failed_runs(failed, runs->len, notes, error)) ||
        !check_inputs(&j, paths, count, served, read, notes, error))
        return NULL;
    note_lookalikes(read, passed_over, notes);
    tr_drop_logged_copies(runs, notes);
    tr_note_unknown_ranks(runs, notes);
    gather_notes(runs, notes);
    return g_steal_pointer(&runs);
}
