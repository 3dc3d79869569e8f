/* Profiles and run records. Regions count without what they call, so that a change shows in one
 * place; all values are means over the ranks. */
#include "base/date.h"
#include "base/number.h"
#include "base/text.h"
#include "data/profile/code.h"
#include "data/profile/measure.h"
#include "data/vocabulary/labels.h"
#include "formats/profile/own/record.h"
#include "formats/reader.h"
#include "formats/results/importers.h"

static double sum_of_roots(const double *values, const tr_run *run)
{
    double sum = NAN;
    for (size_t row = 0; row < run->rows; row++)
        if (run->parent[row] == TR_NO_NODE && !isnan(values[row]))
            sum = tr_combine_values(TR_COMBINE_SUM, sum, values[row]);
    return sum;
}

/* A record's time is that of the whole run alone if its profile counts something else, such as
 * samples. Then that is a main metric too. Returns true while there is none with regions. */
static bool draft_measure(tr_ledger *ledger, const tr_study *study, tr_measure measure,
                          bool wants_main)
{
    const tr_run *run = tr_study_run(study, 0);
    const tr_metric *metric = measure.metric;
    tr_measure inclusive = tr_measure_in_view(measure, TR_VIEW_INCLUSIVE),
               exclusive = tr_measure_in_view(measure, TR_VIEW_EXCLUSIVE);
    bool has_views = metric->kind != TR_KIND_OTHER;
    bool has_whole = has_views && tr_measure_check(&inclusive, study, NULL) &&
                     tr_measure_stacks(&inclusive, study);
    g_autofree double *own = tr_measure_rows(has_views && tr_measure_check(&exclusive, study, NULL)
                                                 ? &exclusive
                                                 : &measure,
                                             run),
                      *all = has_whole ? tr_measure_rows(&inclusive, run) : NULL;
    size_t values = 0;
    double sum = 0;
    for (size_t row = 0; row < run->rows; row++) {
        values += !isnan(own[row]);
        sum += isnan(own[row]) ? 0 : own[row];
    }
    bool is_figure = values == 1 && !isnan(own[0]);
    double whole = all ? sum_of_roots(all, run)
                   : is_figure || (has_views && tr_measure_adds_up(&exclusive, study)) ? sum
                                                                                       : NAN;
    tr_view view = TR_VIEW_STORED;
    bool is_main = wants_main && (has_views || !is_figure),
         is_users = is_figure && !has_views && strcmp(metric->name, "cpu_time") != 0 &&
                    strcmp(metric->name, "peak_memory") != 0;
    tr_gauge gauge = {tr_metric_stem(metric->name, &view), metric->unit, metric->better,
                      .is_minor = !is_main && !is_users};
    if (values > 0)
        tr_draft_gauge(ledger, gauge, whole, own, is_figure ? 0 : run->rows);
    return wants_main && is_figure && run->rows > 1;
}

/* Takes over `run`. */
static bool add_run(tr_ledger *ledger, tr_run *run, tr_stamp stamp, GError **error)
{
    GPtrArray *runs = tr_runs_new();
    g_ptr_array_add(runs, run);
    g_autoptr(tr_study) study = tr_study_new(runs, error);
    g_autoptr(GHashTable) families = g_hash_table_new(NULL, NULL);
    tr_measure main = {0};
    if (!study || !tr_measure_find(&main, study, NULL, error))
        return false;
    for (size_t row = 0; run->rows > 1 && row < run->rows; row++)
        tr_draft_region(ledger, run->parent[row], study->tree->name[run->node[row]]);
    bool wants_main = draft_measure(ledger, study, main, true);
    g_hash_table_add(families, (char *)main.metric->family);
    for (size_t m = 0; m < study->metrics->len; m++) {
        const tr_metric *metric = study->metrics->pdata[m];
        if (g_hash_table_add(families, (char *)metric->family))
            wants_main = draft_measure(ledger, study, (tr_measure){metric}, wants_main);
    }
    if (tr_code_period(run->code) > 0)
        tr_draft_gauge(ledger, (tr_gauge){TR_SAMPLE_PERIOD, "s", .is_minor = true},
                       tr_code_period(run->code) / (double)MAX(run->located_ranks, 1), NULL, 0);
    return tr_draft_commit(ledger, stamp, error);
}

static const char *find_meta(const tr_run *run, GRegex **cache, const char *pattern)
{
    for (size_t i = 0; i < run->metadata.entries->len; i++) {
        const tr_meta *meta = &g_array_index(run->metadata.entries, tr_meta, i);
        if (*meta->text && tr_text_matches(cache, pattern, meta->key))
            return meta->text;
    }
    return NULL;
}

static const char *find_labelled(const tr_run *run, tr_label label)
{
    for (size_t i = 0; i < run->metadata.entries->len; i++) {
        const tr_meta *meta = &g_array_index(run->metadata.entries, tr_meta, i);
        if (*meta->text && tr_name_is(label, meta->key))
            return meta->text;
    }
    return NULL;
}

static bool import_profile(tr_ledger *ledger, tr_run *run, GError **error)
{
    static GRegex *names, *clusters, *hosts, *programs;
    ledger->source++;
    for (size_t i = 0; i < run->metadata.entries->len; i++) {
        const tr_meta *meta = &g_array_index(run->metadata.entries, tr_meta, i);
        if (!tr_name_is_incidental(meta->key) && !tr_name_is(TR_LABEL_COMMIT, meta->key))
            tr_draft_setting(ledger, meta->key, meta->text);
    }
    const char *name = find_meta(run, &names, "^(benchmark|application_name)$"),
               *program = find_meta(run, &programs, "^executable(path)?$"),
               *cluster = find_meta(run, &clusters, "^(machine|cluster)$"),
               *date = find_labelled(run, TR_LABEL_DATE);
    g_autofree char *base = program ? g_path_get_basename(program) : NULL;
    tr_draft_setting(ledger, TR_BENCHMARK, name ? name : base ? base : "profile");
    tr_draft_setting(ledger, TR_MACHINE,
                     cluster ? cluster : find_meta(run, &hosts, "^host\\.?(name)?$"));
    tr_draft_setting(ledger, "ranks",
                     run->ranks > 0 ? tr_number_exact((double)run->ranks).text : NULL);
    tr_stamp stamp = TR_NO_STAMP;
    g_autofree char *commit = g_strdup(find_labelled(run, TR_LABEL_COMMIT));
    stamp.commit = commit;
    stamp.date = date ? tr_parse_date(date, TR_ORDER_UNKNOWN) : NAN;
    if (date && isnan(stamp.date) && !isnan(tr_parse_date(date, TR_DAY_FIRST))) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT,
                    "%s: the date '%.60s' may have the day or the month first; give it as --meta "
                    "date=2026-01-31",
                    run->path, date);
        tr_run_free(run);
        return false;
    }
    return add_run(ledger, run, stamp, error);
}

bool tr_import_profiles(tr_ledger *ledger, GPtrArray *runs, GError **error)
{
    g_autoptr(GPtrArray) owned = runs;
    g_ptr_array_set_free_func(owned, NULL);
    bool ok = true;
    for (size_t r = 0; r < owned->len; r++)
        if (ok)
            ok = import_profile(ledger, owned->pdata[r], error);
        else
            tr_run_free(owned->pdata[r]);
    return ok;
}

/* A checkout or a build is somewhere else in each job, so paths count by their last name. */
static void draft_command(tr_ledger *ledger, const tr_json *command)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (command)
        TR_JSON_EACH (word, command) {
            const char *whole = word->type == TR_JSON_STRING ? word->string : "";
            const char *last = *whole == '/' || word == command + 1 ? strrchr(whole, '/') : NULL;
            g_string_append(g_string_append(text, text->len > 0 ? " " : ""),
                            last ? last + 1 : whole);
        }
    tr_draft_setting(ledger, "command", text->str);
}

static void draft_record_settings(tr_ledger *ledger, const tr_json_doc *doc, const tr_run *run)
{
    static const char SETTINGS[] =
        "^(cpu|gpu_models|compiler|branch|(build|input)\\..*|env\\."
        "(?!OMP_PLACES|OMP_PROC_BIND|LOADEDMODULES|\\w+_VISIBLE_DEVICES).*)$";
    static GRegex *settings, *clusters;
    const tr_json *root = tr_json_root(doc);
    for (size_t i = 0; i < run->metadata.entries->len; i++) {
        const tr_meta *meta = &g_array_index(run->metadata.entries, tr_meta, i);
        if (tr_text_matches(&settings, SETTINGS, meta->key))
            tr_draft_setting(ledger, meta->key, meta->text);
    }
    const char *cluster = find_meta(run, &clusters, "^cluster$");
    draft_command(ledger, tr_json_get(root, "command", TR_JSON_ARRAY));
    tr_draft_settings(ledger, doc, tr_json_get(root, "resources", TR_JSON_OBJECT), "");
    tr_draft_settings(ledger, doc, tr_json_get(root, "parameters", TR_JSON_OBJECT), "");
    tr_draft_setting(ledger, TR_BENCHMARK, tr_json_string_in(root, "benchmark"));
    tr_draft_setting(ledger, TR_MACHINE,
                     cluster
                         ? cluster
                         : tr_json_string_in(tr_json_get(root, "machine", TR_JSON_OBJECT), "host"));
    tr_draft_settings(
        ledger, doc,
        tr_json_get(tr_json_get(root, "history", TR_JSON_OBJECT), "settings", TR_JSON_OBJECT), "");
}

static void add_failed_record(tr_ledger *ledger, const tr_source *source)
{
    const tr_json *root = tr_json_root(source->doc),
                  *result = tr_json_get(root, "result", TR_JSON_OBJECT);
    tr_run *run = tr_run_new(source->path, source->format);
    tr_add_record_metadata(run, source->doc);
    draft_record_settings(ledger, source->doc, run);
    tr_run_free(run);
    tr_draft_failure(
        ledger, tr_describe_ending(g_strcmp0(tr_json_string_in(root, "status"), "timeout") == 0,
                                   tr_json_number_in(result, "exit_status"),
                                   tr_json_number_in(result, "signal"),
                                   tr_json_string_in(result, "output_tail")));
}

bool tr_import_record(tr_ledger *ledger, tr_source *source, GError **error)
{
    GError *refusal = NULL;
    if (!tr_reader_record.read(source, &refusal)) {
        if (g_error_matches(refusal, TR_ERROR, TR_ERROR_FAILED_RUN))
            add_failed_record(ledger, source);
        g_propagate_error(error, refusal);
        return false;
    }
    tr_run *run = g_ptr_array_steal_index(source->runs, 0);
    tr_run_finish(run, false);
    draft_record_settings(ledger, source->doc, run);
    /* `history add` may have given it another commit. */
    const tr_json *root = tr_json_root(source->doc),
                  *added = tr_json_get(root, "history", TR_JSON_OBJECT),
                  *git = tr_json_string_in(added, "commit")
                             ? added
                             : tr_json_get(root, "git", TR_JSON_OBJECT),
                  *dirty = tr_json_get(git, "dirty", TR_JSON_BOOL);
    g_autofree char *parents = tr_json_joined_in(git, "parents", " "),
                    *warnings = tr_json_joined_in(root, "warnings", "\n");
    tr_stamp stamp = {tr_json_string_in(git, "commit"),
                      tr_json_date_in(root, "date"),
                      {tr_json_date_in(git, "committed"), tr_json_number_in(git, "depth")},
                      (dirty && dirty->number != 0) ||
                          !isnan(tr_json_number_in(git, "pull_request")),
                      parents,
                      warnings};
    return add_run(ledger, run, stamp, error);
}
