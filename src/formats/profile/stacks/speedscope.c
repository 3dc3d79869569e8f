/* speedscope's JSON: shared frames, and profiles that are either samples with weights or events
 * that open and close frames. The profiles of a file are its threads, and are added up. */
#include "formats/json_profile.h"
#include "formats/reader.h"

typedef struct {
    const tr_json_doc *doc;
    tr_run *run;
    GPtrArray *frames;
    tr_column *column;
    double factor; /* from the profile's unit to that of the column */
} parser;

static tr_node enter(const parser *p, tr_node parent, const tr_json *index, GError **error)
{
    if (index->type != TR_JSON_NUMBER || !(index->number >= 0 && index->number < p->frames->len)) {
        (void)tr_json_fail(error, p->doc, index, "expected the number of a frame");
        return TR_NO_NODE;
    }
    const tr_json *frame = p->frames->pdata[(size_t)index->number];
    const char *name = tr_json_string_in(frame, "name");
    size_t known = p->run->tree->count;
    tr_node row =
        tr_tree_child(p->run->tree, parent, tr_str_of(name && *name ? name : "(anonymous)"), error);
    if (row == TR_NO_NODE)
        tr_json_blame(p->doc, index, error);
    else if (row == known && tr_json_string_in(frame, "file"))
        tr_tree_set_origin(p->run->tree, row,
                           (tr_origin){.file = tr_json_string_in(frame, "file")});
    return row;
}

static bool read_samples(const parser *p, const tr_json *profile, GError **error)
{
    const tr_json *samples = tr_json_get(profile, "samples", TR_JSON_ARRAY),
                  *weights = tr_json_get(profile, "weights", TR_JSON_ARRAY);
    if (!samples || !weights || samples->items.count != weights->items.count)
        return tr_json_fail(error, p->doc, profile, "expected 'samples', and as many 'weights'");
    tr_metric counts = tr_metric_named("samples", NULL, NULL);
    tr_column *count = tr_run_column(p->run, &counts, NULL);
    const tr_json *weight = weights + 1;
    TR_JSON_EACH (stack, samples) {
        if (stack->type != TR_JSON_ARRAY || weight->type != TR_JSON_NUMBER)
            return tr_json_fail(error, p->doc, stack, "expected a list of frames, and its weight");
        tr_node row = TR_NO_NODE;
        TR_JSON_EACH (index, stack)
            if ((row = enter(p, row, index, error)) == TR_NO_NODE)
                return false;
        if (row == TR_NO_NODE &&
            (row = tr_tree_child(p->run->tree, row, tr_str_of("(no stack)"), error)) == TR_NO_NODE)
            return false;
        tr_column_add(p->column, row, TR_WHOLE_RUN, p->factor * weight++->number);
        tr_column_add(count, row, TR_WHOLE_RUN, 1);
    }
    return true;
}

static bool read_events(const parser *p, const tr_json *events, GError **error)
{
    tr_node row = TR_NO_NODE;
    double before = -INFINITY;
    TR_JSON_EACH (event, events) {
        const char *type = tr_json_string_in(event, "type");
        const tr_json *frame = tr_json_get(event, "frame", TR_JSON_NUMBER);
        double at = tr_json_number_in(event, "at");
        bool opens = g_strcmp0(type, "O") == 0;
        if (!frame || !(at >= before) ||
            (!opens && (g_strcmp0(type, "C") != 0 || row == TR_NO_NODE)))
            return tr_json_fail(
                error, p->doc, event,
                "expected an event, in order, that opens a frame or closes an open one");
        if (row != TR_NO_NODE)
            tr_column_add(p->column, row, TR_WHOLE_RUN, p->factor * (at - before));
        before = at;
        row = opens ? enter(p, row, frame, error) : p->run->tree->parent[row];
        if (opens && row == TR_NO_NODE)
            return false;
    }
    return row == TR_NO_NODE || tr_json_fail(error, p->doc, events, "a frame is never closed");
}

static bool read_profile(parser *p, const tr_json *profile, GError **error)
{
    const char *unit = tr_json_string_in(profile, "unit");
    const tr_json *events = tr_json_get(profile, "events", TR_JSON_ARRAY);
    double seconds = unit ? tr_unit_seconds(unit) : 0;
    bool is_bytes = g_strcmp0(unit, "bytes") == 0;
    tr_metric metric = seconds > 0 ? tr_metric_named("time", NULL, "s")
                       : is_bytes  ? tr_metric_named("memory", NULL, "B")
                                   : tr_metric_named("value", NULL, NULL);
    metric.is_time = !is_bytes;
    metric.priority = seconds > 0 ? 20 : 10;
    p->factor = seconds > 0 ? seconds : 1;
    p->column = tr_run_column(p->run, &metric, NULL);
    return events ? read_events(p, events, error) : read_samples(p, profile, error);
}

static bool read_speedscope(tr_source *source, GError **error)
{
    const tr_json *root = tr_source_json(source, error);
    if (!root)
        return false;
    const tr_json *profiles = tr_json_get(root, "profiles", TR_JSON_ARRAY),
                  *frames = tr_json_get(tr_json_get(root, "shared", TR_JSON_OBJECT), "frames",
                                        TR_JSON_ARRAY);
    if (!profiles || !frames)
        return tr_fail_other_json(error, source, profiles ? "frames" : "profiles");
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    TR_JSON_EACH (frame, frames)
        g_ptr_array_add(list, (void *)frame);
    parser p = {source->doc, tr_source_add_run(source, NULL), list};
    p.run->sums_threads = profiles->items.count > 1;
    if (p.run->sums_threads)
        tr_note(p.run->notes, "its %u profiles are added up", profiles->items.count);
    TR_JSON_EACH (profile, profiles)
        if (!read_profile(&p, profile, error))
            return false;
    return true;
}

static bool sniff_speedscope(const char *path G_GNUC_UNUSED, tr_str head)
{
    return (tr_head_has_key(head, '{', "$schema") && tr_str_holds(head, "speedscope")) ||
           (tr_head_has_key(head, '{', "shared") && tr_head_has_key(head, '{', "frames")) ||
           (tr_head_has_key(head, '{', "profiles") && tr_head_has_key(head, '{', "startValue"));
}

const tr_reader tr_reader_speedscope = {
    .name = "speedscope", .sniff = sniff_speedscope, .read = read_speedscope};
