#include "formats/profile/own/record.h"

#include "base/bounds.h"
#include "base/secrets_json.h"
#include "formats/json_profile.h"
#include "formats/profile/own/record_code.h"
#include "formats/reader.h"

static int word_in(const tr_json *object, const char *key, const char *const *words, int usual)
{
    for (int i = 0; words[i]; i++)
        if (g_strcmp0(tr_json_string_in(object, key), words[i]) == 0)
            return i;
    return usual;
}

static void add_section(tr_run *run, const tr_json_doc *doc, const tr_json *parent,
                        const char *name, const char *prefix)
{
    const tr_json *section = parent ? tr_json_get(parent, name, TR_JSON_OBJECT) : NULL;
    if (!section)
        return;
    TR_JSON_EACH (key, section) {
        if (key[1].type == TR_JSON_NULL || key[1].type >= TR_JSON_ARRAY)
            continue;
        g_autofree char *full = g_strconcat(prefix, key->string, NULL),
                        *text = tr_str_dup(tr_json_text(doc, key + 1));
        if (key[1].type == TR_JSON_NUMBER && strcmp(name, "parameters") == 0)
            tr_run_add_parameter(run, full, text);
        else
            tr_metadata_add(&run->metadata, full, text, key[1].type == TR_JSON_NUMBER);
    }
}

static void add_list(tr_run *run, const tr_json *parent, const char *key, const char *separator)
{
    const tr_json *list = parent ? tr_json_get(parent, key, TR_JSON_ARRAY) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!list || list->items.count == 0)
        return;
    TR_JSON_EACH (item, list)
        if (item->type == TR_JSON_STRING)
            g_string_append(g_string_append(text, item > list + 1 ? separator : ""), item->string);
    tr_metadata_add(&run->metadata, key, text->str, false);
}

/* The parameters come last, so that nothing hides one. */
void tr_add_record_metadata(tr_run *run, const tr_json_doc *doc)
{
    static const char *const OWN[] = {"format", "version", "status", "key", NULL};
    const tr_json *root = tr_json_root(doc), *build = tr_json_get(root, "build", TR_JSON_OBJECT);
    add_section(run, doc, tr_json_get(root, "profile", TR_JSON_OBJECT), "metadata", "");
    tr_add_json_metadata(run, doc, root, OWN);
    add_list(run, root, "command", " ");
    add_section(run, doc, root, "git", "");
    add_section(run, doc, root, "machine", "");
    add_list(run, tr_json_get(root, "machine", TR_JSON_OBJECT), "gpu_models", ", ");
    add_section(run, doc, root, "job", "");
    add_section(run, doc, root, "build", "");
    add_section(run, doc, build, "options", "build.");
    add_section(run, doc, build, "dependencies", "dependency.");
    add_section(run, doc, root, "environment", "env.");
    add_section(run, doc, root, "input", "input.");
    add_section(run, doc, root, "resources", "");
    add_section(run, doc, root, "parameters", "");
    tr_run_take_ranks(run, "ranks");
}

static bool read_tree(tr_run *run, const tr_json_doc *doc, const tr_json *profile, GArray *rows,
                      GError **error)
{
    const tr_json *regions = tr_json_get(profile, "regions", TR_JSON_ARRAY),
                  *locations = tr_json_get(profile, "locations", TR_JSON_ARRAY);
    if (!regions || !locations)
        return tr_json_fail(error, doc, profile, "expected 'regions' and 'locations'");
    TR_JSON_EACH (region, regions) {
        const char *name = tr_json_string_in(region, "name");
        double parent = tr_json_number_in(region, "parent");
        if (!name || parent < 0 || parent >= rows->len)
            return tr_json_fail(error, doc, region,
                                "expected a 'name', and an earlier region or null as the 'parent'");
        tr_node row = tr_tree_child(
            run->tree, isnan(parent) ? 0 : g_array_index(rows, tr_node, (size_t)parent),
            tr_str_of(name), error);
        if (row == TR_NO_NODE)
            return tr_json_blame(doc, region, error);
        tr_tree_set_origin(
            run->tree, row,
            (tr_origin){tr_json_string_in(region, "module"), tr_json_string_in(region, "file")});
        g_array_append_val(rows, row);
    }
    TR_JSON_EACH (place, locations) {
        double rank = tr_json_number_in(place, "rank"), thread = tr_json_number_in(place, "thread");
        guint before = run->locations->len;
        if (!(fabs(rank) + fabs(thread) < 1e15) ||
            tr_run_location(run, (tr_location){(int64_t)rank, (int64_t)thread}) != before)
            return tr_json_fail(error, doc, place,
                                "expected a 'rank' and a 'thread' that no other location has");
    }
    return true;
}

static tr_metric metric_of(const tr_json *item, const char *name)
{
    static const char *const KINDS[] = {"other", "inclusive", "exclusive", NULL};
    const tr_json *over_ranks = tr_json_get(item, "over_ranks", TR_JSON_BOOL);
    tr_metric metric = tr_metric_named(name, NULL, tr_json_string_in(item, "unit"));
    metric.kind = (tr_kind)word_in(item, "kind", KINDS, TR_KIND_OTHER);
    metric.combine = (tr_combine)word_in(item, "combine", TR_COMBINE_WORDS, TR_COMBINE_NONE);
    metric.better = (tr_better)word_in(item, "better", TR_BETTER_WORDS, TR_BETTER_UNKNOWN);
    metric.over_ranks = over_ranks && over_ranks->number != 0;
    return metric;
}

static void add_value(tr_column *column, tr_node row, uint32_t location, const tr_json *value)
{
    if (value->type == TR_JSON_NUMBER && column->metric.combine == TR_COMBINE_MEAN)
        tr_column_add_mean(column, row, location, value->number, NAN, NAN);
    else if (value->type == TR_JSON_NUMBER)
        tr_column_add(column, row, location, value->number);
}

/* A region has one number, or one for each location. */
static bool read_metric(tr_run *run, const tr_json_doc *doc, const tr_json *item,
                        const GArray *rows, GError **error)
{
    const char *name = tr_json_string_in(item, "name");
    const tr_json *values = tr_json_get(item, "values", TR_JSON_ARRAY);
    if (!name || !values || values->items.count != rows->len)
        return tr_json_fail(error, doc, item,
                            "expected a 'name', and 'values' for each of the %u regions",
                            rows->len);
    tr_metric metric = metric_of(item, name);
    tr_column *column = tr_run_column(run, &metric, error);
    if (!column)
        return tr_json_blame(doc, item, error);
    size_t region = 0;
    TR_JSON_EACH (value, values) {
        tr_node row = g_array_index(rows, tr_node, region++);
        uint32_t location = 0;
        add_value(column, row, TR_WHOLE_RUN, value);
        if (value->type == TR_JSON_ARRAY && value->items.count != run->locations->len)
            return tr_json_fail(error, doc, value, "expected a value for each of the %u locations",
                                run->locations->len);
        if (value->type == TR_JSON_ARRAY)
            TR_JSON_EACH (own, value)
                add_value(column, row, location++, own);
    }
    return true;
}

static void add_notes(tr_run *run, const tr_json *parent, const char *key)
{
    const tr_json *notes = tr_json_get(parent, key, TR_JSON_ARRAY);
    if (notes)
        TR_JSON_EACH (note, notes)
            if (note->type == TR_JSON_STRING)
                tr_note(run->notes, "%s", note->string);
}

static bool read_profile(tr_run *run, const tr_json_doc *doc, const tr_json *profile,
                         GError **error)
{
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(tr_node));
    const tr_json *metrics = tr_json_get(profile, "metrics", TR_JSON_ARRAY);
    run->code = tr_read_record_code(profile);
    if (!read_tree(run, doc, profile, rows, error))
        return false;
    if (metrics)
        TR_JSON_EACH (item, metrics)
            if (!read_metric(run, doc, item, rows, error))
                return false;
    add_notes(run, profile, "notes");
    return true;
}

/* What is known of the whole process only, and so does not add up along the tree. */
static bool add_figure(tr_run *run, tr_metric metric, double value, GError **error)
{
    metric.kind = TR_KIND_OTHER;
    metric.combine = TR_COMBINE_NONE;
    tr_column *column = tr_run_column(run, &metric, error);
    if (column)
        tr_column_add(column, 0, TR_WHOLE_RUN, value);
    return column;
}

static bool add_results(tr_run *run, tr_column *time, const tr_json *root, const tr_json *result,
                        GError **error)
{
    const tr_json *figures = tr_json_get(root, "figures", TR_JSON_ARRAY);
    for (uint32_t location = 0; location < MAX(run->locations->len, 1); location++)
        tr_column_add(time, 0, run->locations->len > 0 ? location : TR_WHOLE_RUN,
                      tr_json_number_in(result, "time"));
    bool ok = add_figure(run, tr_metric_named("cpu_time", NULL, "s"),
                         tr_json_number_in(result, "cpu_time"), error) &&
              add_figure(run, tr_metric_named("peak_memory", NULL, "B"),
                         tr_json_number_in(result, "peak_memory"), error);
    if (figures)
        TR_JSON_EACH (item, figures)
            ok = ok && (!tr_json_string_in(item, "name") ||
                        add_figure(run, metric_of(item, tr_json_string_in(item, "name")),
                                   tr_json_number_in(item, "value"), error));
    return ok;
}

static bool read_record(tr_source *source, GError **error)
{
    const tr_json *root = tr_source_json(source, error);
    if (!root)
        return false;
    const char *status = tr_json_string_in(root, "status");
    const tr_json *result = tr_json_get(root, "result", TR_JSON_OBJECT),
                  *profile = tr_json_get(root, "profile", TR_JSON_OBJECT);
    if (g_strcmp0(tr_json_string_in(root, "format"), TR_RECORD_FORMAT) != 0)
        return tr_fail_other_json(error, source, "format");
    if (!tr_check_version(source->doc, TR_RECORD_VERSION, error))
        return false;
    bool is_counted = result && tr_json_number_in(result, TR_COUNT_METRIC) >= 0;
    if (!status || !result || !(is_counted || tr_json_number_in(result, "time") >= 0))
        return tr_json_fail(error, source->doc, root,
                            "expected a 'status', and a 'result' with its 'time'");
    tr_redact_json(source->doc, tr_json_get(profile, "regions", TR_JSON_ARRAY));
    if (strcmp(status, "ok") != 0)
        return tr_fail(error, TR_ERROR_FAILED_RUN, "%s: the run failed", source->path);
    tr_run *run = tr_source_add_run(source, NULL);
    tr_metric time = tr_metric_named("time", NULL, "s");
    time.kind = TR_KIND_INCLUSIVE;
    time.priority = 30;
    tr_column *wall = is_counted ? NULL : tr_run_add_column(run, &time);
    tr_tree_child(run->tree, TR_NO_NODE, tr_str_of(TR_RECORD_ROOT), NULL);
    run->root_is_process = true;
    tr_add_record_metadata(run, source->doc);
    add_notes(run, root, "warnings");
    if (profile && !read_profile(run, source->doc, profile, error))
        return false;
    run->reduced = run->locations->len == 0 && profile;
    return is_counted || add_results(run, wall, root, result, error) ||
           tr_json_blame(source->doc, root, error);
}

static bool sniff_record(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '{', "format") && tr_str_holds(head, "\"" TR_RECORD_FORMAT "\"");
}

const tr_reader tr_reader_record = {.name = "record", .sniff = sniff_record, .read = read_record};
