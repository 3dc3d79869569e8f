#include "measure/profile.h"

#include <sys/stat.h>

#include "analysis/tree/ranks.h"
#include "base/tally.h"
#include "data/profile/measure.h"
#include "formats/log/log.h"
#include "formats/profile/load.h"
#include "formats/profile/own/record.h"
#include "formats/profile/own/record_code.h"

/* Takes out of `runs` those that were only found, and are no profiler's. Logs go to `logged`. */
static void set_aside(GPtrArray *runs, GPtrArray *logged)
{
    for (guint i = 0; i < runs->len;) {
        const tr_run *run = runs->pdata[i];
        if (tr_run_is_logged(run))
            g_ptr_array_add(logged, g_ptr_array_steal_index(runs, i));
        else if (tr_format_holds_results(run->format))
            g_ptr_array_remove_index(runs, i);
        else
            i++;
    }
}

/* With `logged`, the paths are guesses. */
static tr_study *load(const char *const *paths, size_t count, int64_t since_ns, GPtrArray *logged,
                      tr_notes *notes)
{
    tr_load_opts opts = {.read.keep_ranks = true, .since_ns = since_ns, .are_guesses = logged};
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = count > 0 ? tr_load(paths, count, &opts, NULL, &error) : NULL;
    if (runs && logged)
        set_aside(runs, logged);
    g_autoptr(GPtrArray) joined =
        runs && runs->len > 1 ? tr_join_ranks(runs, &error) : g_steal_pointer(&runs);
    if (joined && joined->len > 1)
        tr_note(notes,
                "no profile is recorded, since a run wrote several; choose one with --profile");
    tr_study *study =
        joined && joined->len == 1 ? tr_study_new(g_steal_pointer(&joined), &error) : NULL;
    if (error && (!logged || error->code != TR_ERROR_FOREIGN))
        tr_note(notes, "a run's profile is not recorded: %s", error->message);
    return study;
}

/* The log with the most regions. If that has several runs, none of them is the whole command. */
static tr_study *choose_logged(GPtrArray *logged, tr_notes *notes)
{
    guint best = 0;
    for (guint i = 1; i < logged->len; i++)
        if (((const tr_run *)logged->pdata[i])->rows > ((const tr_run *)logged->pdata[best])->rows)
            best = i;
    if (logged->len == 0)
        return NULL;
    const tr_run *chosen = logged->pdata[best];
    double seconds = tr_logged_seconds(chosen);
    for (guint i = 0; i < logged->len; i++) {
        const tr_run *other = logged->pdata[i];
        if (strcmp(other->format, chosen->format) == 0 && tr_logged_seconds(other) != seconds) {
            tr_note(notes, "no timers are recorded, since a run printed those of several");
            return NULL;
        }
    }
    GPtrArray *one = tr_runs_new();
    g_ptr_array_add(one, g_ptr_array_steal_index(logged, best));
    return tr_study_new(one, NULL);
}

/* Only the top level is looked at: a profiler writes a file there, or makes a folder. */
static GPtrArray *list_changes(const tr_traces *traces)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = traces->directory ? g_dir_open(traces->directory, 0, NULL) : NULL;
    struct stat records = {0}, status;
    stat(traces->records, &records);
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(traces->directory, name, NULL);
        if (*name != '.' && stat(path, &status) == 0 && status.st_ino != records.st_ino &&
            (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) &&
            status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec >= traces->since_ns)
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return paths;
}

/* A profiler's file says more than the program's own timers, so those come last. */
tr_study *tr_collect_profile(const tr_traces *t, tr_notes *notes)
{
    if (t->named->len > 0)
        return load((const char *const *)t->named->pdata, t->named->len, t->since_ns, NULL, notes);
    g_autoptr(GPtrArray) logged = tr_runs_new();
    tr_study *study = load(&t->probe, t->probe != NULL, 0, logged, notes);
    study = study ? study : load(&t->output, 1, 0, logged, notes);
    g_autoptr(GPtrArray) changes = study ? NULL : list_changes(t);
    study =
        study ? study
              : load((const char *const *)changes->pdata, changes->len, t->since_ns, logged, notes);
    study = study ? study : load(&t->log, t->has_kokkos_report, 0, NULL, notes);
    if (study)
        return study;
    g_autoptr(GPtrArray) printed =
        t->log ? tr_load(&t->log, 1, &(tr_load_opts){.are_guesses = true}, NULL, NULL) : NULL;
    if (printed)
        set_aside(printed, logged);
    return choose_logged(logged, notes);
}

tr_study *tr_collect_probe_profile(const char *folder)
{
    g_autoptr(GPtrArray) logged = tr_runs_new();
    return load(&folder, folder != NULL, 0, logged, NULL);
}

bool tr_probe_has_entered(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    return dir && g_dir_read_name(dir);
}

static void put_tree(const tr_study *study, const tr_run *run, tr_json_writer *w)
{
    tr_json_open(w, "regions", '[');
    for (size_t row = 0; row < run->rows; row++) {
        tr_origin origin = tr_tree_origin(study->tree, run->node[row]);
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_text(w, "name", study->tree->name[run->node[row]]);
        tr_json_put_number(w, "parent",
                           run->parent[row] == TR_NO_NODE ? NAN : (double)run->parent[row]);
        if (origin.module)
            tr_json_put_text(w, "module", origin.module);
        if (origin.file)
            tr_json_put_text(w, "file", origin.file);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
    tr_json_open_flat(w, "locations", '[');
    for (size_t i = 0; i < run->locations->len; i++) {
        tr_json_open(w, NULL, '{');
        tr_json_put_number(w, "rank", (double)g_array_index(run->locations, tr_location, i).rank);
        tr_json_put_number(w, "thread",
                           (double)g_array_index(run->locations, tr_location, i).thread);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

/* Twelve digits are more than any clock gives, and spare the record the noise of sums. */
static void put_value(tr_json_writer *w, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    tr_json_put_number(
        w, NULL,
        value == floor(value)
            ? value
            : g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.12g", value), NULL));
}

static void put_metric(const tr_metric *metric, const tr_samples *lists, double factor,
                       bool by_location, const tr_run *run, tr_json_writer *w)
{
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "name", metric->name);
    tr_json_put_text(w, "unit", metric->unit);
    tr_json_put_text(w, "kind", tr_kind_name(metric->kind));
    tr_json_put_text(w, "combine", TR_COMBINE_WORDS[metric->combine]);
    tr_json_put_text(w, "better", TR_BETTER_WORDS[metric->better]);
    tr_json_put_flag(w, "over_ranks", metric->over_ranks);
    (by_location ? tr_json_open : tr_json_open_flat)(w, "values", '[');
    for (const tr_samples *list = lists; list < lists + run->rows; list++) {
        if (!by_location || list->count == 0) {
            put_value(w, list->count > 0 ? factor * list->at[0].value : NAN);
            continue;
        }
        g_autofree double *values = tr_missing_values(run->locations->len);
        for (size_t i = 0; i < list->count; i++)
            values[list->at[i].location] = factor * list->at[i].value;
        tr_json_open_flat(w, NULL, '[');
        for (size_t i = 0; i < run->locations->len; i++)
            put_value(w, values[i]);
        tr_json_close(w, ']');
    }
    tr_json_close(w, ']');
    tr_json_close(w, '}');
}

/* Where roots overlap, the inclusive values are summed anew from the exclusive ones. */
static void put_time(const tr_measure *main, const tr_run *run, tr_json_writer *w)
{
    tr_metric time = tr_metric_named("time", NULL, "s");
    time.kind = TR_KIND_INCLUSIVE;
    tr_measure measure =
        tr_measure_in_view(*main, run->overlaps ? TR_VIEW_EXCLUSIVE : TR_VIEW_INCLUSIVE);
    tr_samples *lists = tr_measure_samples(&measure, run);
    tr_samples *summed = run->overlaps ? tr_samples_derive(lists, TR_VIEW_INCLUSIVE, run->parent,
                                                           run->rows, MAX(run->locations->len, 1))
                                       : NULL;
    put_metric(&time, summed ? summed : lists, tr_unit_seconds(main->metric->unit),
               tr_measure_column(&measure, run)->stored, run, w);
    tr_samples_free(summed, run->rows);
    tr_samples_free(lists, run->rows);
}

static void put_metrics(const tr_study *study, const tr_run *run, tr_json_writer *w)
{
    tr_measure main = {0};
    bool has_time = tr_measure_find(&main, study, NULL, NULL) &&
                    tr_unit_seconds(main.metric->unit) > 0 && tr_measure_adds_up(&main, study) &&
                    !tr_measure_is_total(&main, run);
    tr_json_open(w, "metrics", '[');
    if (has_time)
        put_time(&main, run, w);
    for (size_t m = 0; m < study->metrics->len; m++) {
        tr_measure measure = {.metric = study->metrics->pdata[m]};
        tr_metric metric = *measure.metric;
        const tr_column *column = tr_measure_column(&measure, run);
        if (!column ||
            (has_time && !metric.over_ranks && tr_metrics_are_twins(&metric, main.metric)))
            continue;
        g_autofree char *other = g_strconcat("profile ", metric.name, NULL);
        metric.name = strcmp(metric.family, "time") == 0 ? other : metric.name;
        tr_samples *lists = tr_measure_samples(&measure, run);
        put_metric(&metric, lists, 1, column->stored, run, w);
        tr_samples_free(lists, run->rows);
    }
    tr_json_close(w, ']');
}

void tr_describe_profile(const tr_study *study, tr_json_writer *w)
{
    const tr_run *run = tr_study_run(study, 0);
    tr_json_open(w, "profile", '{');
    tr_json_put_text(w, "source", run->format);
    tr_json_open(w, "notes", '[');
    for (size_t i = 0; i < run->notes->len; i++)
        tr_json_put_text(w, NULL, run->notes->pdata[i]);
    tr_json_close(w, ']');
    /* A profiler's metadata may hold the whole environment, so only numbers are kept. */
    tr_json_open(w, "metadata", '{');
    for (size_t i = 0; i < run->metadata.entries->len; i++) {
        const tr_meta *meta = &g_array_index(run->metadata.entries, tr_meta, i);
        if (meta->typed)
            tr_json_put_number(w, meta->key, meta->number);
    }
    tr_json_close(w, '}');
    put_tree(study, run, w);
    put_metrics(study, run, w);
    if (run->code)
        tr_put_record_code(w, run->code);
    tr_json_close(w, '}');
}
