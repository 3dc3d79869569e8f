#include "formats/profile/cube/anchor.h"

#include "base/bounds.h"
#include "base/number.h"
#include "base/xml.h"

typedef enum { OUTSIDE, IN_METRICS, IN_PROGRAM, IN_SYSTEM } section;

typedef struct {
    const char *name, *file;
} region;

typedef struct {
    uint32_t id;
    tr_location where;
} location;

typedef struct {
    tr_run *run;
    tr_cube_anchor *anchor;
    section section;
    size_t metric_depth;
    GHashTable *regions; /* by id */
    region *region;      /* the one that is open */
    tr_node cnode;       /* the same */
    GArray *locations;
    bool in_location;
    int64_t rank;
    size_t groups;
    bool in_process;     /* the open group of locations is one, and no accelerator */
    int64_t process;     /* the rank of the last that was; -1 before the first */
    int64_t next_stream; /* of its accelerators */
} parser;

static const char *keep(const parser *p, const char *text)
{
    return text ? g_string_chunk_insert(p->anchor->strings, text) : NULL;
}

static bool open_metric(parser *p, const char **attributes, GError **error)
{
    const char *storage = tr_xml_text(attributes, "type");
    tr_cube_metric metric = {.is_child = p->metric_depth++ > 0,
                             .storage = storage ? keep(p, storage) : "EXCLUSIVE"};
    if (p->anchor->metrics->len >= TR_MAX_METRICS)
        return tr_fail(error, TR_ERROR_INPUT, "more metrics than the limit of %d", TR_MAX_METRICS);
    bool ok = tr_xml_index(attributes, "id", &metric.id, error);
    g_array_append_val(p->anchor->metrics, metric);
    return ok;
}

/* A metric's own elements come before the metrics inside it. */
static void close_in_metrics(parser *p, const char *name, const char *text)
{
    GArray *metrics = p->anchor->metrics;
    if (p->metric_depth == 0)
        return;
    tr_cube_metric *metric = &g_array_index(metrics, tr_cube_metric, metrics->len - 1);
    const char **field = strcmp(name, "uniq_name") == 0 ? &metric->name
                         : strcmp(name, "dtype") == 0   ? &metric->value_type
                         : strcmp(name, "uom") == 0     ? &metric->unit
                                                        : NULL;
    if (field && !*field)
        *field = g_strstrip((char *)keep(p, text));
    p->metric_depth -= strcmp(name, "metric") == 0;
}

static bool open_cnode(parser *p, const char **attributes, GError **error)
{
    GArray *cnodes = p->anchor->cnodes;
    tr_cube_cnode cnode = {.parent = p->cnode};
    uint32_t callee = 0;
    if (!tr_xml_index(attributes, "id", &cnode.id, error) ||
        !tr_xml_index(attributes, "calleeId", &callee, error))
        return false;
    const region *called = g_hash_table_lookup(p->regions, GUINT_TO_POINTER(callee));
    if (!called || !called->name)
        return tr_fail(error, TR_ERROR_INPUT, "region %u is called but not defined", callee);
    if (cnodes->len >= TR_MAX_NODES)
        return tr_fail(error, TR_ERROR_INPUT, "more call paths than the limit of %d", TR_MAX_NODES);
    tr_node above =
        p->cnode == TR_NO_NODE ? TR_NO_NODE : g_array_index(cnodes, tr_cube_cnode, p->cnode).row;
    cnode.row = tr_tree_child(p->run->tree, above, tr_str_of(called->name), error);
    if (cnode.row == TR_NO_NODE)
        return false;
    tr_tree_set_origin(p->run->tree, cnode.row, (tr_origin){.file = called->file});
    p->cnode = cnodes->len;
    g_array_append_val(cnodes, cnode);
    return true;
}

static bool open_in_program(parser *p, const char *name, const char **attributes, GError **error)
{
    uint32_t id = 0;
    if (strcmp(name, "cnode") == 0)
        return open_cnode(p, attributes, error);
    if (strcmp(name, "parameter") == 0)
        tr_note(p->run->notes, "call paths that differ only in a parameter are merged");
    if (strcmp(name, "region") != 0)
        return true;
    const char *file = tr_xml_text(attributes, "mod");
    bool ok = tr_xml_index(attributes, "id", &id, error);
    p->region = g_new0(region, 1);
    p->region->file = file && *file ? keep(p, file) : NULL;
    g_hash_table_insert(p->regions, GUINT_TO_POINTER(id), p->region);
    return ok;
}

static void close_in_program(parser *p, const char *name, const char *text)
{
    if (strcmp(name, "name") == 0 && p->region) {
        p->region->name = keep(p, text);
    } else if (strcmp(name, "region") == 0) {
        p->region = NULL;
    } else if (strcmp(name, "cnode") == 0 && p->cnode != TR_NO_NODE) {
        tr_cube_cnode *cnode = &g_array_index(p->anchor->cnodes, tr_cube_cnode, p->cnode);
        cnode->end = p->anchor->cnodes->len;
        p->cnode = cnode->parent;
    }
}

/* Cube 4.0 and 4.1 have processes and threads in place of location groups and locations. */
static bool is_location(const char *name)
{
    return strcmp(name, "location") == 0 || strcmp(name, "thread") == 0;
}

static bool open_in_system(parser *p, const char *name, const char **attributes, GError **error)
{
    if (strcmp(name, "locationgroup") == 0 || strcmp(name, "process") == 0) {
        p->rank = (int64_t)p->groups++;
        p->in_process = true;
    }
    if (!is_location(name))
        return true;
    location found = {.where.rank = p->rank};
    bool ok =
        tr_xml_index(attributes, tr_xml_text(attributes, "id") ? "id" : "Id", &found.id, error);
    g_array_append_val(p->locations, found);
    p->in_location = true;
    return ok;
}

static tr_location *last_location(const parser *p)
{
    return &g_array_index(p->locations, location, p->locations->len - 1).where;
}

/* An accelerator is a group of its own, but no rank. It goes to the process before it. */
static void close_location(parser *p)
{
    tr_location *where = last_location(p);
    p->in_location = false;
    if (p->in_process && p->process != p->rank) {
        p->process = p->rank;
        p->next_stream = TR_FIRST_STREAM;
    } else if (!p->in_process && p->process >= 0) {
        where->rank = p->process;
        where->thread = p->next_stream++;
    }
}

static bool close_in_system(parser *p, const char *name, const char *text, GError **error)
{
    double number = 0;
    if (is_location(name) && p->in_location)
        close_location(p);
    if (strcmp(name, "type") == 0 && p->in_location)
        last_location(p)->is_device = strstr(text, "accelerator") || strstr(text, "gpu");
    else if (strcmp(name, "type") == 0)
        p->in_process = strstr(text, "process");
    if (strcmp(name, "rank") != 0)
        return true;
    if (!tr_parse_number(tr_str_trim(tr_str_of(text)), &number) || fabs(number) > G_MAXUINT32)
        return tr_fail(error, TR_ERROR_INPUT, "expected a rank, found '%.60s'", text);
    if (p->in_location)
        last_location(p)->thread = (int64_t)number;
    else
        p->rank = (int64_t)number;
    return true;
}

static section section_named(const char *name)
{
    return strcmp(name, "metrics") == 0   ? IN_METRICS
           : strcmp(name, "program") == 0 ? IN_PROGRAM
           : strcmp(name, "system") == 0  ? IN_SYSTEM
                                          : OUTSIDE;
}

static bool on_open(void *data, const char *name, const char **attributes, GError **error)
{
    parser *p = data;
    if (p->section == IN_SYSTEM)
        return open_in_system(p, name, attributes, error);
    if (p->section == IN_PROGRAM)
        return open_in_program(p, name, attributes, error);
    if (p->section == IN_METRICS)
        return strcmp(name, "metric") != 0 || open_metric(p, attributes, error);
    const char *key = tr_xml_text(attributes, "key"), *value = tr_xml_text(attributes, "value");
    if (strcmp(name, "attr") == 0 && key && value)
        tr_metadata_add(&p->run->metadata, key, value, false);
    p->section = section_named(name);
    return true;
}

static bool on_close(void *data, const char *name, const char *text, GError **error)
{
    parser *p = data;
    if (p->section == IN_SYSTEM && !close_in_system(p, name, text, error))
        return false;
    if (p->section == IN_PROGRAM)
        close_in_program(p, name, text);
    if (p->section == IN_METRICS)
        close_in_metrics(p, name, text);
    if (strcmp(name, (const char *[]){"", "metrics", "program", "system"}[p->section]) == 0)
        p->section = OUTSIDE;
    return true;
}

/* CubePL formulas are not evaluated, and some writers leave their attributes unquoted. */
static void blank_formulas(GString *xml)
{
    const char *stop = strstr(xml->str, "</metrics>");
    for (char *p = xml->str; stop && (p = g_strstr_len(p, stop - p, "<cubepl"));) {
        const char *tag_end = memchr(p, '>', (size_t)(stop - p));
        const char *closing =
            tag_end && tag_end[-1] != '/' ? g_strstr_len(p, stop - p, "</cubepl") : tag_end;
        const char *last = closing ? memchr(closing, '>', (size_t)(stop - closing)) : NULL;
        if (!last)
            return;
        for (; p <= last; p++)
            *p = *p == '\n' ? '\n' : ' ';
    }
}

/* A location's id is its place in each row of values. */
static bool place_locations(const parser *p, GError **error)
{
    guint count = p->locations->len;
    g_autofree bool *placed = g_new0(bool, count);
    g_array_set_size(p->run->locations, count);
    for (guint i = 0; i < count; i++) {
        location found = g_array_index(p->locations, location, i);
        if (found.id >= count || placed[found.id])
            return tr_fail(error, TR_ERROR_INPUT,
                           "anchor.xml: the ids of the %u locations are not 0 to %u", count,
                           count - 1);
        placed[found.id] = true;
        g_array_index(p->run->locations, tr_location, found.id) = found.where;
    }
    return count > 0 || tr_fail(error, TR_ERROR_INPUT, "anchor.xml: there is no location");
}

static bool check_ends(const parser *p, GError **error)
{
    return p->cnode == TR_NO_NODE ||
           tr_fail(error, TR_ERROR_INPUT, "anchor.xml: the call tree is malformed");
}

tr_cube_anchor *tr_cube_read_anchor(tr_run *run, GString *xml, GError **error)
{
    g_autoptr(tr_cube_anchor) anchor = g_new(tr_cube_anchor, 1);
    *anchor = (tr_cube_anchor){.metrics = g_array_new(false, false, sizeof(tr_cube_metric)),
                               .cnodes = g_array_new(false, false, sizeof(tr_cube_cnode)),
                               .strings = g_string_chunk_new(4096)};
    g_autoptr(GHashTable) regions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) locations = g_array_new(false, false, sizeof(location));
    parser p = {.run = run,
                .anchor = anchor,
                .regions = regions,
                .cnode = TR_NO_NODE,
                .locations = locations,
                .process = -1};
    blank_formulas(xml);
    return tr_xml_parse((tr_str){xml->str, xml->len}, "anchor.xml",
                        (tr_xml_handler){on_open, on_close, &p}, error) &&
                   check_ends(&p, error) && place_locations(&p, error)
               ? g_steal_pointer(&anchor)
               : NULL;
}

void tr_cube_anchor_free(tr_cube_anchor *anchor)
{
    g_array_unref(anchor->metrics);
    g_array_unref(anchor->cnodes);
    g_string_chunk_free(anchor->strings);
    g_free(anchor);
}
