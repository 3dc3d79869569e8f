#include "base/bounds.h"
#include "formats/json_profile.h"
#include "formats/profile/own/record_code.h"
#include "formats/profile/saved/fields.h"
#include "formats/profile/saved/numbers.h"
#include "formats/profile/saved/saved.h"
#include "formats/reader.h"

static void read_flags(const tr_json *object, const tr_saved_flag *flags, void *owner)
{
    for (; flags->key; flags++) {
        const tr_json *flag = tr_json_get(object, flags->key, TR_JSON_BOOL);
        G_STRUCT_MEMBER(bool, owner, flags->offset) = flag && flag->number != 0;
    }
}

static const char *interned_in(const tr_json *object, const char *key)
{
    return g_intern_string(tr_json_string_in(object, key));
}

/* The place of a member's text among `words`, or -1. */
static int word_in(const tr_json *object, const char *key, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (g_strcmp0(words[i], tr_json_string_in(object, key)) == 0)
            return i;
    return -1;
}

/* False also for a member that is missing. */
static bool whole_in(const tr_json *object, const char *key, double min, double max, int64_t *out)
{
    double number = tr_json_number_in(object, key);
    bool fits = number >= min && number <= max && number == floor(number);
    *out = fits ? (int64_t)number : 0;
    return fits;
}

/* An array or object that is missing is empty. */
static const tr_json *items_in(const tr_json *object, const char *key, tr_json_type type)
{
    static const tr_json NONE = {.type = TR_JSON_ARRAY, .items.span = 1};
    const tr_json *items = tr_json_get(object, key, type);
    return items ? items : &NONE;
}

static void read_texts(tr_run *run, const tr_json_doc *doc, const tr_json *object)
{
    const tr_json *metadata = items_in(object, "metadata", TR_JSON_OBJECT),
                  *parameters = items_in(object, "parameters", TR_JSON_ARRAY),
                  *notes = items_in(object, "notes", TR_JSON_ARRAY);
    TR_JSON_EACH (key, metadata) {
        if (key[1].type >= TR_JSON_ARRAY)
            continue;
        g_autofree char *text = tr_str_dup(tr_json_text(doc, key + 1));
        tr_metadata_add(&run->metadata, key->string, text, key[1].type == TR_JSON_NUMBER);
    }
    size_t count = 0;
    TR_JSON_EACH (name, parameters)
        if (name->type == TR_JSON_STRING && count < TR_MAX_PARAMETERS)
            run->parameters[count++] = g_intern_string(name->string);
    TR_JSON_EACH (note, notes)
        if (note->type == TR_JSON_STRING)
            tr_note(run->notes, "%s", note->string);
}

static bool read_regions(tr_tree *tree, const tr_json_doc *doc, const tr_json *regions,
                         GError **error)
{
    TR_JSON_EACH (region, regions) {
        const char *name = tr_json_string_in(region, "name");
        size_t count = tree->count;
        int64_t parent = TR_NO_NODE;
        bool is_root = !tr_json_get(region, "parent", TR_JSON_NUMBER);
        if (!name || !(is_root || whole_in(region, "parent", 0, (double)count - 1, &parent)))
            return tr_json_fail(error, doc, region, "expected a name, and an earlier parent");
        tr_node node = tr_tree_child(tree, (tr_node)parent, tr_str_of(name), error);
        if (node == TR_NO_NODE)
            return tr_json_blame(doc, region, error);
        if (node != count)
            return tr_json_fail(error, doc, region, "this region comes twice");
        tree->order[node] = tr_json_number_in(region, "order");
        tr_tree_set_origin(tree, node,
                           (tr_origin){interned_in(region, "module"), interned_in(region, "file")});
    }
    return true;
}

static bool read_locations(tr_run *run, const tr_json_doc *doc, const tr_json *locations,
                           GError **error)
{
    TR_JSON_EACH (item, locations) {
        const tr_json *device = tr_json_get(item, "device", TR_JSON_BOOL);
        tr_location location = {.is_device = device && device->number != 0};
        size_t count = run->locations->len;
        if (!whole_in(item, "rank", -0x1p53, 0x1p53, &location.rank) ||
            !whole_in(item, "thread", -0x1p53, 0x1p53, &location.thread) ||
            tr_run_location(run, location) != count)
            return tr_json_fail(error, doc, item, "expected a rank and a thread of their own");
    }
    return true;
}

static bool read_column(tr_run *run, const tr_source *source, const tr_json *object, GError **error)
{
    int kind = word_in(object, "kind", TR_SAVED_KINDS),
        combine = word_in(object, "combine", TR_SAVED_COMBINES),
        better = word_in(object, "better", TR_BETTER_WORDS),
        ideal = word_in(object, "ideal", TR_SAVED_IDEALS);
    int64_t priority = 0;
    tr_column described = {.metric = {.name = interned_in(object, "name"),
                                      .full_name = interned_in(object, "full_name"),
                                      .family = interned_in(object, "family"),
                                      .unit = interned_in(object, "unit")}};
    tr_metric *metric = &described.metric;
    if (!metric->name || !metric->full_name || !metric->family || !metric->unit || kind < 0 ||
        combine < 0 || better < 0 || ideal < 0 ||
        !whole_in(object, "priority", G_MININT, G_MAXINT, &priority))
        return tr_json_fail(error, source->doc, object, "this metric is not fully described");
    metric->kind = kind;
    metric->combine = combine;
    metric->better = better;
    metric->ideal = ideal;
    metric->priority = (int)priority;
    read_flags(object, TR_SAVED_COLUMN_FLAGS, &described);

    tr_column *column = tr_run_add_column(run, metric);
    column->skipped = described.skipped;
    column->unlisted = described.unlisted;
    column->formula = interned_in(object, "formula");
    column->kept = true;
    if (!column->skipped && !tr_read_saved_numbers(column, run, source->doc, object, error))
        return false;
    return !(source->opts->keep_ranks && tr_column_is_folded(column)) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "%s was saved without each rank's values, which this needs; in Python, read it "
                   "with keep_ranks=False",
                   source->path);
}

static bool read_run(tr_source *source, const tr_json *object, GError **error)
{
    const char *path = tr_json_string_in(object, "path"),
               *format = interned_in(object, "read_from");
    const tr_json *regions = items_in(object, "regions", TR_JSON_ARRAY),
                  *metrics = items_in(object, "metrics", TR_JSON_ARRAY);
    int64_t ranks = 0;
    if (!path || !format || regions->items.count == 0 ||
        !whole_in(object, "ranks", 1, G_MAXUINT32, &ranks))
        return tr_json_fail(error, source->doc, object,
                            "expected a run with its 'path', 'read_from', 'ranks' and 'regions'");
    if (metrics->items.count > TR_MAX_METRICS ||
        (double)metrics->items.count * regions->items.count > TR_MAX_KEPT_VALUES)
        return tr_json_fail(error, source->doc, metrics, "too many metrics for this run");
    tr_run *run = tr_run_new(path, format);
    g_ptr_array_add(source->runs, run);
    run->ranks = (size_t)ranks;
    read_flags(object, TR_SAVED_RUN_FLAGS, run);
    read_texts(run, source->doc, object);
    run->code = tr_read_record_code(object);
    if (!read_regions(run->tree, source->doc, regions, error) ||
        !read_locations(run, source->doc, items_in(object, "locations", TR_JSON_ARRAY), error))
        return false;
    TR_JSON_EACH (metric, metrics)
        if (!read_column(run, source, metric, error))
            return false;
    return true;
}

static bool read_study(tr_source *source, GError **error)
{
    const tr_json *root = tr_source_json(source, error);
    if (!root)
        return false;
    if (g_strcmp0(tr_json_string_in(root, "format"), TR_STUDY_FORMAT) != 0)
        return tr_fail_other_json(error, source, "format");
    if (!tr_check_version(source->doc, TR_STUDY_VERSION, error))
        return false;
    const tr_json *runs = items_in(root, "runs", TR_JSON_ARRAY);
    if (runs->items.count == 0)
        return tr_json_fail(error, source->doc, root, "expected some 'runs'");
    TR_JSON_EACH (run, runs)
        if (!read_run(source, run, error))
            return false;
    return true;
}

static bool sniff_study(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '{', "format") && tr_str_holds(head, "\"" TR_STUDY_FORMAT "\"");
}

/* In a folder it may lie beside the runs that it was made from, which would then count twice. */
const tr_reader tr_reader_study = {
    .name = "study", .only_if_named = true, .sniff = sniff_study, .read = read_study};
