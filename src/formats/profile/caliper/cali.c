/* Caliper's .cali stream: a record on each line, which is a node, a measurement or the metadata. */
#include "base/text.h"
#include "formats/profile/caliper/layout.h"
#include "formats/profile/caliper/syntax.h"

typedef struct {
    tr_run *run;
    const tr_read_opts *opts;
    tr_cali_context *context;
    tr_cali_layouts *layouts;
    GArray *refs;
    GString *scratch;
    size_t measurements, in_other_channels;
    bool has_globals;
} parser;

enum { USUAL_REFS = 8 };

/* A field that the record lacks has no `at`. */
typedef struct {
    tr_str ref, attr, data;
    uint64_t id, parent;
} record;

/* If `rest` starts with `key`, takes the value behind it. */
static inline bool take_text(tr_str *rest, const char *key, tr_str *value)
{
    if (!tr_str_skip(rest, key))
        return false;
    const char *end = rest->at + rest->size, *stop = tr_cali_until(rest->at, end, ',');
    *value = tr_str_between(rest->at, stop);
    *rest = tr_str_between(stop, end);
    return true;
}

static inline bool take_id(tr_str *rest, const char *key, uint64_t *id)
{
    tr_str value = *rest;
    const char *end = rest->at + rest->size;
    const char *stop = tr_str_skip(&value, key) ? tr_cali_scan_id(value.at, end, id) : NULL;
    if (stop)
        *rest = tr_str_between(stop, end);
    return stop;
}

/* `rest` is the line from the comma behind the record's kind. Fields may come in any order; in
 * Caliper's own, one pass takes them all. */
static bool split_record(tr_str rest, record *r, GError **error)
{
    *r = (record){.id = TR_CALI_NO_ID, .parent = TR_CALI_NO_ID};
    while (rest.size > 0) {
        size_t before = rest.size;
        take_id(&rest, ",id=", &r->id);
        take_text(&rest, ",ref=", &r->ref);
        take_text(&rest, ",attr=", &r->attr);
        take_text(&rest, ",data=", &r->data);
        take_id(&rest, ",parent=", &r->parent);
        if (rest.size == before)
            return tr_fail(error, TR_ERROR_INPUT, "expected a field of the record, found '%.*s'",
                           TR_STR_ARG(rest));
    }
    return !r->attr.at == !r->data.at ||
           tr_fail(error, TR_ERROR_INPUT, "the record has only one of 'attr' and 'data'");
}

static bool define_node(parser *p, const record *r, uint64_t attribute, GError **error)
{
    if (memchr(r->data.at, '\0', r->data.size))
        return tr_fail(error, TR_ERROR_INPUT, "the line holds a NUL byte");
    return tr_cali_define(p->context, r->id, attribute, r->parent,
                          tr_cali_unescape(r->data, p->scratch), p->has_globals, error);
}

static bool read_node(parser *p, tr_str fields, GError **error)
{
    record r = {.parent = TR_CALI_NO_ID};
    uint64_t attribute = 0;
    tr_str rest = fields;
    bool is_usual = take_id(&rest, ",id=", &r.id) && take_id(&rest, ",attr=", &attribute) &&
                    take_text(&rest, ",data=", &r.data) &&
                    (rest.size == 0 || (take_id(&rest, ",parent=", &r.parent) && rest.size == 0));
    if (!is_usual && !split_record(fields, &r, error))
        return false;
    if (!is_usual && (r.id == TR_CALI_NO_ID || !r.attr.at || !take_id(&r.attr, "", &attribute) ||
                      r.attr.size > 0))
        return tr_fail(error, TR_ERROR_INPUT,
                       "a node needs an id, the id of its attribute, and data");
    return define_node(p, &r, attribute, error);
}

static bool measure(parser *p, const uint64_t *refs, size_t count, const record *r, GError **error)
{
    tr_cali_place place;
    if (!tr_cali_locate(p->context, refs, count, &place, error))
        return false;
    p->measurements++;
    p->in_other_channels += place.other_channel;
    if (place.row != TR_NO_NODE && (place.module || place.source_line))
        tr_cali_set_origin(p->run, place.row, place.module, place.source_line);
    return place.other_channel || r->attr.size == 0 ||
           tr_cali_add_values(p->layouts, place, r->attr, r->data, error);
}

/* Nearly every measurement has a few references, then the attributes of the one before it, then its
 * data. Recognising that needs no search for the ends of the fields. */
static inline size_t split_usual_measurement(const parser *p, tr_str rest,
                                             uint64_t refs[USUAL_REFS], record *r)
{
    size_t count = take_id(&rest, ",ref=", refs);
    while (count > 0 && count < USUAL_REFS && take_id(&rest, "=", &refs[count]))
        count++;
    r->attr = tr_cali_last_attributes(p->layouts);
    if (!r->attr.at || !tr_str_skip(&rest, ",attr=") || rest.size < r->attr.size ||
        memcmp(rest.at, r->attr.at, r->attr.size) != 0)
        return 0;
    r->data = (tr_str){rest.at + r->attr.size, rest.size - r->attr.size};
    return tr_str_skip(&r->data, ",data=") && !memchr(r->data.at, ',', r->data.size) ? count : 0;
}

static bool read_measurement(parser *p, tr_str rest, GError **error)
{
    uint64_t usual[USUAL_REFS];
    const uint64_t *refs = usual;
    record r;
    size_t count = split_usual_measurement(p, rest, usual, &r);
    if (count == 0) {
        if (!split_record(rest, &r, error) || !tr_cali_parse_ids(r.ref, p->refs, error))
            return false;
        refs = (uint64_t *)(void *)p->refs->data;
        count = p->refs->len;
    }
    return measure(p, refs, count, &r, error);
}

static bool read_globals(parser *p, const record *r, GError **error)
{
    if (!tr_cali_parse_ids(r->ref, p->refs, error))
        return false;
    for (size_t i = 0; i < p->refs->len; i++)
        if (!tr_cali_add_metadata(p->context, g_array_index(p->refs, uint64_t, i), error))
            return false;
    p->has_globals = true;
    return r->attr.size == 0 || tr_cali_add_globals(p->layouts, r->attr, r->data, error);
}

static inline bool skip_kind(tr_str *line, const char *kind)
{
    tr_str rest = *line;
    if (!tr_str_skip(&rest, kind) || (rest.size > 0 && *rest.at != ','))
        return false;
    *line = rest;
    return true;
}

static bool read_line(parser *p, tr_str line, GError **error)
{
    record r;
    if (skip_kind(&line, "__rec=ctx"))
        return read_measurement(p, line, error);
    if (skip_kind(&line, "__rec=node"))
        return read_node(p, line, error);
    if (skip_kind(&line, "__rec=globals"))
        return split_record(line, &r, error) && read_globals(p, &r, error);
    for (size_t i = 0; i < line.size; i++)
        if (!g_ascii_isspace(line.at[i]))
            return tr_fail(error, TR_ERROR_INPUT, "expected a Caliper record, found '%.*s'",
                           TR_STR_ARG(line));
    return true;
}

/* An editor may drop the last line end. That differs from a cut if the line is the globals record
 * and yields a value for every global attribute. */
static bool read_open_line(parser *p, tr_str line)
{
    if (!g_strstr_len(line.at, (gssize)line.size, "__rec=globals,ref=") ||
        g_strstr_len(line.at, (gssize)line.size, ",attr=") || !read_line(p, line, NULL))
        return false;
    tr_metadata_seal_as_lists(&p->run->metadata);
    g_autoptr(GPtrArray) all = tr_cali_attributes(p->context);
    bool any = false;
    for (size_t i = 0; i < all->len; i++) {
        const tr_cali_attribute *attribute = all->pdata[i];
        if (attribute->global && !attribute->hidden && !tr_run_meta(p->run, attribute->name))
            return false;
        any |= attribute->global;
    }
    return any;
}

/* Every Caliper that has global attributes or aliases ends its files with a globals record. */
static bool check_ending(const parser *p, bool ends_in_node, GError **error)
{
    tr_metadata_seal_as_lists(&p->run->metadata);
    if (p->has_globals)
        return true;
    g_autoptr(GPtrArray) all = tr_cali_attributes(p->context);
    bool cut = ends_in_node;
    for (size_t i = 0; i < all->len; i++) {
        const tr_cali_attribute *attribute = all->pdata[i];
        cut |= attribute->global || attribute->alias || attribute->role == TR_CALI_CHANNEL;
    }
    if (cut)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the file is cut off: it ends before its globals record");
    tr_note(p->run->notes,
            "there is no globals record, so nothing shows that the file is complete");
    return true;
}

static bool check_path(const parser *p, GError **error)
{
    const char *const *chosen = p->opts->path_attributes;
    const char *split_by = p->opts->split_by;
    if (!chosen && !split_by &&
        (p->run->tree->count > 0 || p->measurements == p->in_other_channels))
        return true;
    g_autoptr(GPtrArray) all = tr_cali_attributes(p->context);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) likely = g_ptr_array_new();
    for (size_t i = 0; i < all->len; i++) {
        const tr_cali_attribute *a = all->pdata[i];
        g_ptr_array_add(names, (char *)a->name);
        if (a->role == TR_CALI_METRIC && !a->numeric && !a->hidden &&
            !g_str_has_prefix(a->name, "attribute.") && strcmp(a->name, "time.unit") != 0)
            g_ptr_array_add(likely, (char *)a->name);
    }
    for (; chosen && *chosen; chosen++)
        if (!g_ptr_array_find_with_equal_func(names, *chosen, g_str_equal, NULL))
            return tr_fail_unknown(error, "attribute", *chosen, names);
    if (split_by && !g_ptr_array_find_with_equal_func(names, split_by, g_str_equal, NULL))
        return tr_fail_unknown(error, "attribute", split_by, names);
    g_autofree char *list = tr_text_list(likely, 8);
    return p->run->tree->count > 0 ||
           tr_fail(error, TR_ERROR_INPUT,
                   "no record has a nested attribute; name those of the call path with "
                   "--path-attributes%s%s",
                   *list ? ", from " : "", list);
}

static bool read_records(parser *p, tr_stream *in, GError **error)
{
    bool ends_in_node = false;
    for (tr_str line; tr_stream_line(in, &line);) {
        if (tr_stream_line_is_open(in) && !read_open_line(p, line))
            return tr_fail_at(error, in, "the file is cut off in the middle of this line");
        if (!tr_stream_line_is_open(in) && !read_line(p, line, error))
            return tr_stream_blame(in, error);
        ends_in_node = line.size > 0 ? tr_str_skip(&line, "__rec=node") : ends_in_node;
    }
    return tr_stream_ok(in, error) &&
           ((check_ending(p, ends_in_node, error) && check_path(p, error)) ||
            tr_stream_blame(in, error));
}

static bool read_cali(tr_source *source, GError **error)
{
    tr_run *run = tr_source_add_run(source, NULL);
    const tr_read_opts *opts = source->opts;
    g_autoptr(tr_cali_context) context = tr_cali_context_new(run, opts);
    g_autoptr(tr_cali_layouts) layouts = tr_cali_layouts_new(run, opts, context);
    g_autoptr(GArray) refs = g_array_new(false, false, sizeof(uint64_t));
    g_autoptr(GString) scratch = g_string_new(NULL);
    parser p = {.run = run,
                .opts = opts,
                .context = context,
                .layouts = layouts,
                .refs = refs,
                .scratch = scratch};
    if (!read_records(&p, source->in, error))
        return false;
    if (p.in_other_channels > 0)
        tr_note(run->notes, TR_CALI_CHANNEL_NOTE);
    tr_cali_set_ranks(run);
    return true;
}

static bool sniff_cali(const char *path G_GNUC_UNUSED, tr_str head)
{
    while (tr_str_skip(&head, "\n") || tr_str_skip(&head, "\r"))
        continue;
    return tr_str_skip(&head, "__rec=");
}

static bool claims_cali(const char *path, tr_str head G_GNUC_UNUSED)
{
    return tr_path_has_extension(path, ".cali");
}

const tr_reader tr_reader_cali = {
    .name = "caliper", .sniff = sniff_cali, .claims = claims_cali, .read = read_cali};
