#include "ops/inputs/study.h"

#include "analysis/runs/groups.h"
#include "analysis/runs/keys.h"
#include "analysis/runs/where.h"
#include "analysis/tree/ranks.h"
#include "formats/profile/load.h"
#include "ops/inputs/held.h"

const tr_option tr_run_section[] = {
    {"where", "KEY=VALUE", "keep the runs whose metadata fits; also != < <= > >= ~; repeatable",
     TR_STUDY(where)},
    {"group-by", "KEY", "take the runs with one value of KEY together; repeatable",
     TR_STUDY(group_by)},
    {0},
};

const tr_option tr_reading_section[] = {
    {"skip-bad", NULL, "go on without the files that cannot be read, and list them",
     TR_STUDY(skip_bad)},
    {"files-as-ranks", NULL, "read the files of each folder as the ranks of one run",
     TR_STUDY(files_as_ranks)},
    {"meta", "KEY=VALUE", "give every run this metadata; repeatable", TR_STUDY(metadata)},
    {"pattern", "PATTERN",
     "take metadata from names, and only what fits: 'lulesh-{ranks}cores.json'", TR_STUDY(pattern)},
    {"time-unit", "s|ms|us|ns", "the unit of times in files that do not say theirs",
     TR_STUDY(time_unit), .first = 1},
    {"threads", "N", "work on N threads (default: one on each core)", 'j', TR_STUDY(threads),
     .min = 1, .max = 1024},
    {0},
};

const tr_option tr_format_section[] = {
    {"path-attributes", "A,B", "Caliper: these attributes form the call path",
     TR_STUDY(path_attributes)},
    {"split-by", "ATTRIBUTE", "Caliper: give each region a child for each value of this attribute",
     TR_STUDY(split_by)},
    {"detail", "frames|loops|lines", "HPCToolkit: what becomes a region (default: frames)",
     TR_STUDY(detail)},
    TR_PARTIAL_OPTION,
    TR_LOG_PATTERNS_OPTION,
    {"table", "N|all", "tables: which one to read, of a file that has several", TR_STUDY(table)},
    {"headings", "A,B", "tables: names for all the columns, in place of the file's",
     TR_STUDY(headings)},
    {"columns", "regions|repeats|alternatives",
     "tables: what the columns of values are to each other", TR_STUDY(columns),
     .first = TR_COLUMNS_REGIONS},
    {"region-column", "NAME", "tables: the column of regions or call paths",
     TR_STUDY(region_column)},
    {"param-columns", "A,B", "tables: columns that hold a run's parameters",
     TR_STUDY(parameter_columns)},
    {"value-columns", "A,B", "tables: columns that hold measurements", TR_STUDY(value_columns)},
    {"stored", "inclusive|exclusive",
     "tables and Extra-P: what the values are (default: exclusive)", TR_STUDY(stored),
     .first = TR_KIND_INCLUSIVE},
    TR_DECIMAL_OPTION,
    {0},
};

void tr_split_keys(tr_request *r, GPtrArray *list, const GPtrArray *runs)
{
    for (guint i = list->len; i-- > 0;) {
        if (runs && tr_require_key(runs, list->pdata[i], NULL))
            continue;
        g_auto(GStrv) parts = g_strsplit(g_ptr_array_remove_index(list, i), ",", -1);
        for (guint p = 0; parts[p]; p++)
            g_ptr_array_insert(list, (int)(i + p),
                               (char *)tr_request_keep(r, g_strstrip(parts[p])));
    }
}

char tr_decimal_mark(const tr_request *r)
{
    return "\0.,"[r->study.decimal];
}

tr_table_opts tr_table_options(tr_request *r)
{
    const tr_study_options *o = &r->study;
    tr_split_keys(r, o->parameter_columns, NULL);
    tr_split_keys(r, o->value_columns, NULL);
    tr_split_keys(r, o->headings, NULL);
    return (tr_table_opts){.number = o->table,
                           .headings = o->headings,
                           .columns = o->columns,
                           .region = o->region_column,
                           .parameters = o->parameter_columns,
                           .values = o->value_columns,
                           .kind = o->stored,
                           .decimal_mark = tr_decimal_mark(r)};
}

static bool needs_ranks(const tr_request *r, bool everything)
{
    return everything || r->study.keep_ranks || tr_each_rank(r) || r->study.files_as_ranks;
}

static bool check_metadata(const GPtrArray *pairs, GError **error)
{
    for (size_t i = 0; i < pairs->len; i++) {
        const char *pair = pairs->pdata[i];
        if (*pair == '=' || !strchr(pair, '='))
            return tr_fail(error, TR_ERROR_USAGE, "--meta takes KEY=VALUE, not '%s'", pair);
    }
    return true;
}

/* `everything` asks for all metrics of each rank, whatever the op needs. */
static GPtrArray *read_files(tr_request *r, const GPtrArray *paths, bool everything,
                             tr_notes *notes, GError **error)
{
    static const char *const UNITS[] = {NULL, "s", "ms", "us", "ns"};
    const tr_study_options *o = &r->study;
    if (!check_metadata(o->metadata, error))
        return NULL;
    tr_split_keys(r, o->path_attributes, NULL);
    g_autofree const char **attributes = g_new0(const char *, o->path_attributes->len + 1);
    for (size_t i = 0; i < o->path_attributes->len; i++)
        attributes[i] = o->path_attributes->pdata[i];
    tr_load_opts opts = {
        .read = {.path_attributes = *attributes ? attributes : NULL,
                 .split_by = o->split_by,
                 .detail = o->detail,
                 .table = tr_table_options(r),
                 .time_unit = UNITS[o->time_unit],
                 .partial_traces = o->partial,
                 .function_totals = o->function_totals && !tr_follows_paths(r),
                 .keep_ranks = needs_ranks(r, everything),
                 .only_metrics = everything ? NULL : o->only_metrics,
                 .only_exclusive =
                     !everything && o->mostly_exclusive && o->metrics->len == 0 && !o->inclusive},
        .metadata = o->metadata,
        .pattern = o->pattern,
        .log_patterns = o->log_patterns,
        .ending = o->ending,
        .skip_bad = o->skip_bad,
        .threads = o->threads,
    };
    GPtrArray *runs = tr_load((const char *const *)paths->pdata, paths->len, &opts, notes, error);
    if (o->skip_bad) /* what was left out is listed even if the op then fails */
        tr_tell_notes(r, notes);
    return runs;
}

static bool says_how_to_read(const tr_request *r)
{
    const tr_study_options *o = &r->study;
    return o->metadata->len > 0 || o->pattern || o->time_unit ||
           tr_first_given(r, tr_format_section);
}

/* The runs of the files, and then those of the studies in memory. */
static GPtrArray *read_inputs(tr_request *r, const GPtrArray *inputs, bool everything,
                              tr_notes *notes, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (size_t i = 0; i < inputs->len; i++)
        if (!tr_held_study_of(r, inputs->pdata[i]))
            g_ptr_array_add(paths, inputs->pdata[i]);
    if (paths->len < inputs->len && says_how_to_read(r)) {
        g_set_error(
            error, TR_ERROR, TR_ERROR_USAGE,
            "the options on how to read files do not apply to a study that is read already");
        return NULL;
    }
    g_autoptr(GPtrArray) runs =
        paths->len > 0 ? read_files(r, paths, everything, notes, error) : tr_runs_new();
    for (size_t i = 0; runs && i < inputs->len; i++) {
        const tr_held_study *held = tr_held_study_of(r, inputs->pdata[i]);
        if (held && !tr_copy_held_runs(r, held, needs_ranks(r, everything), runs, error))
            return NULL;
    }
    return g_steal_pointer(&runs);
}

static GPtrArray *read_runs(tr_request *r, const GPtrArray *inputs, bool everything,
                            tr_notes *notes, GError **error)
{
    if (inputs->len == 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "no input; name a profile, or a folder of them");
        return NULL;
    }
    g_autoptr(GPtrArray) files = read_inputs(r, inputs, everything, notes, error);
    return files && r->study.files_as_ranks ? tr_join_ranks(files, error) : g_steal_pointer(&files);
}

static GPtrArray *load_for_ledger(void *request, const GPtrArray *paths, tr_notes *notes,
                                  GError **error)
{
    return read_runs(request, paths, false, notes, error);
}

tr_profile_loader tr_request_loader(tr_request *r)
{
    return (tr_profile_loader){load_for_ledger, r, tr_decimal_mark(r)};
}

GPtrArray *tr_read_runs(tr_request *r, const GPtrArray *inputs, GError **error)
{
    g_autoptr(GPtrArray) runs = read_runs(r, inputs, tr_changes_regions(r), r->notes, error);
    return runs && tr_keep_runs(runs, r->study.where, error) ? g_steal_pointer(&runs) : NULL;
}

tr_study *tr_make_study(tr_request *r, GPtrArray *runs, GError **error)
{
    tr_split_keys(r, r->study.group_by, runs);
    tr_note_partial_runs(runs, r->notes);
    g_autoptr(tr_study) study = tr_study_new(runs, error);
    if (!study)
        return NULL;
    return tr_apply_region_options(r, &study, tr_reduction(r), error) ? g_steal_pointer(&study)
                                                                      : NULL;
}

tr_study *tr_load_study(tr_request *r, const GPtrArray *inputs, GError **error)
{
    GPtrArray *runs = tr_read_runs(r, inputs, error);
    return runs ? tr_make_study(r, runs, error) : NULL;
}

tr_study *tr_load_averaged(tr_request *r, GError **error)
{
    tr_study *study = tr_refuse_groups(r, error) ? tr_load_study(r, r->inputs, error) : NULL;
    if (study && study->runs->len > 1) {
        g_autoptr(GPtrArray) all = tr_group_runs(study->runs, r->study.group_by, NULL);
        tr_note(r->notes, "the values are means over %u runs", study->runs->len);
        tr_note_mixed_groups(study->runs, all, false, r->notes);
    }
    return study;
}

bool tr_refuse_groups(const tr_request *r, GError **error)
{
    return r->study.group_by->len == 0 ||
           tr_fail(error, TR_ERROR_USAGE,
                   "--group-by does not apply here; choose runs with --where");
}

void tr_read_only(tr_request *r, const char *name)
{
    if (!r->study.only_metrics)
        r->study.only_metrics = g_ptr_array_copy(r->study.metrics, NULL, NULL);
    if (name)
        g_ptr_array_add(r->study.only_metrics, (char *)name);
}
