/* pyinstrument's JSON: nested frames, each with its inclusive time. */
#include "formats/json_profile.h"
#include "formats/reader.h"

typedef struct {
    tr_run *run;
    tr_column *time;
} parser;

static bool add_frame(void *data, const tr_json *frame, tr_node *row, GError **error)
{
    const parser *p = data;
    const char *function = tr_json_string_in(frame, "function");
    const char *file = tr_json_string_in(frame, "file_path_short");
    if (!function || !tr_json_get(frame, "time", TR_JSON_NUMBER))
        return tr_fail(error, TR_ERROR_INPUT, "expected a frame with 'function' and 'time'");
    if (strcmp(function, "[self]") == 0 && *row != TR_NO_NODE) /* what its parent has left over */
        return true;
    if ((*row = tr_tree_child(p->run->tree, *row, tr_str_of(function), error)) == TR_NO_NODE)
        return false;
    tr_tree_set_origin(p->run->tree, *row, (tr_origin){.file = file});
    tr_column_add(p->time, *row, TR_WHOLE_RUN, tr_json_number_in(frame, "time"));
    return true;
}

static bool read_pyinstrument(tr_source *source, GError **error)
{
    const tr_json *root = tr_source_json(source, error);
    if (!root)
        return false;
    const tr_json *top = tr_json_get(root, "root_frame", TR_JSON_OBJECT);
    if (!top && !tr_json_get(root, "root_frame", TR_JSON_NULL))
        return tr_fail_other_json(error, source, "root_frame");
    tr_metric time = tr_metric_named("time", NULL, "s");
    time.kind = TR_KIND_INCLUSIVE;
    parser p = {.run = tr_source_add_run(source, NULL)};
    p.time = tr_run_add_column(p.run, &time);
    tr_add_json_metadata(p.run, source->doc, root, NULL);
    return !top || tr_visit_json_tree(source->doc, top, add_frame, &p, error);
}

static bool sniff_pyinstrument(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '{', "root_frame");
}

const tr_reader tr_reader_pyinstrument = {
    .name = "pyinstrument", .sniff = sniff_pyinstrument, .read = read_pyinstrument};
