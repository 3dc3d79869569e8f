/* The file is a web of structures that point at each other by offset. The numbers added to offsets
 * here are the places of their fields, as HPCToolkit's FORMATS.md gives them. */
#include "formats/profile/hpctoolkit/meta_db.h"

#include <inttypes.h>

#include "base/bytes.h"
#include "formats/headings.h"
#include "formats/profile/hpctoolkit/scopes.h"

enum { GENERAL, ID_NAMES, METRICS, CONTEXT_TREE };

typedef struct {
    tr_run *run;
    const tr_read_opts *opts;
    tr_hpc_meta *meta;
    tr_str file; /* followed by zeros, so every string ends */
    /* A read outside the file gives 0 and is remembered, so that not every field needs a check. */
    bool outside;
    size_t steps_left; /* so that pointers that form a loop come to an end */
} parser;

static uint64_t field(parser *p, uint64_t structure, size_t offset, size_t size)
{
    bool inside = tr_fits(structure, 1, offset + size, p->file.size);
    p->outside |= !inside;
    return inside ? tr_unsigned_at(p->file.at + structure + offset, size, false) : 0;
}

static uint64_t pointer(parser *p, uint64_t structure, size_t offset)
{
    return field(p, structure, offset, 8);
}

/* NULL if either the structure or its pointer to the string is. */
static const char *string(parser *p, uint64_t structure, size_t offset)
{
    uint64_t at = structure ? pointer(p, structure, offset) : 0;
    p->outside |= at >= p->file.size;
    return at > 0 && at < p->file.size ? p->file.at + at : NULL;
}

static uint64_t section(parser *p, size_t index)
{
    return pointer(p, TR_HPC_HEADER_BYTES + 16 * index, 8);
}

static bool step(parser *p, uint64_t at, GError **error)
{
    if (p->outside)
        return tr_fail(error, TR_ERROR_INPUT,
                       "a pointer near byte %" PRIu64 " leads outside the file", at);
    return p->steps_left-- > 0 ||
           tr_fail(error, TR_ERROR_INPUT,
                   "the structures near byte %" PRIu64 " overlap or form a loop", at);
}

static void read_id_names(parser *p)
{
    uint64_t header = section(p, ID_NAMES);
    for (int i = 0; i < (int)field(p, header, 8, 1); i++) {
        const char *name = string(p, pointer(p, header, 0), 8 * (size_t)i);
        p->meta->rank_kind = g_strcmp0(name, "RANK") == 0 ? i : p->meta->rank_kind;
        p->meta->thread_kind = g_strcmp0(name, "THREAD") == 0 ? i : p->meta->thread_kind;
    }
}

/* The other scopes repeat these two in finer forms. */
static void link_scope(parser *p, GPtrArray *columns, size_t id, uint64_t scope, tr_views views)
{
    enum { EXECUTION = 2 };
    bool own = g_strcmp0(string(p, scope, 0), "function") == 0 && tr_uses_stored_exclusive(p->opts);
    g_ptr_array_set_size(columns, (int)MAX(columns->len, id + 1));
    columns->pdata[id] = field(p, scope, 8, 1) == EXECUTION ? views.inclusive
                         : own                              ? views.exclusive
                                                            : NULL;
}

static bool read_metric(parser *p, uint64_t header, uint64_t at, GError **error)
{
    const char *name = string(p, at, 0);
    tr_metric metric = tr_metric_from_heading(name ? name : "(unnamed)", TR_KIND_EXCLUSIVE);
    tr_views views;
    metric.kind = TR_KIND_EXCLUSIVE; /* HPCToolkit adds all its metrics up along the tree */
    metric.combine = TR_COMBINE_SUM;
    metric.better = TR_BETTER_LOWER;
    metric.omits_zeros = true;
    if (!step(p, at, error) || !tr_run_views(p->run, &metric, &views, error))
        return false;
    for (size_t i = 0; i < field(p, at, 24, 2); i++) {
        uint64_t instance = pointer(p, at, 8) + i * field(p, header, 13, 1);
        link_scope(p, p->meta->by_value_id, field(p, instance, 8, 2), pointer(p, instance, 0),
                   views);
        if (!step(p, instance, error))
            return false;
    }
    for (size_t i = 0; i < field(p, at, 26, 2); i++) {
        uint64_t summary = pointer(p, at, 16) + i * field(p, header, 14, 1);
        if (g_strcmp0(string(p, summary, 8), "$$") == 0 &&
            field(p, summary, 16, 1) == 0) /* a plain sum */
            link_scope(p, p->meta->by_statistic_id, field(p, summary, 18, 2),
                       pointer(p, summary, 0), views);
        if (!step(p, summary, error))
            return false;
    }
    return true;
}

/* Siblings that lie end to end, and are still to be read. */
typedef struct {
    uint64_t at, size;
    tr_node parent;
    tr_origin origin;
} siblings;

typedef struct {
    const char *function;
    tr_origin origin;
    uint64_t line, address;
} place;

static place place_of(parser *p, uint64_t context)
{
    enum { HAS_FUNCTION = 1, HAS_LINE = 2, HAS_ADDRESS = 4 };
    uint64_t flags = field(p, context, 20, 1);
    size_t word = 32;
    place found = {0};
    if (flags & HAS_FUNCTION) {
        uint64_t function = pointer(p, context, word);
        found = (place){.function = string(p, function, 0),
                        .origin = {string(p, pointer(p, function, 8), 8),
                                   string(p, pointer(p, function, 24), 8)},
                        .address = pointer(p, function, 16)};
        found = function ? found : (place){0};
        word += 8;
    }
    if (flags & HAS_LINE) {
        found.origin.file = string(p, pointer(p, context, word), 8);
        found.line = field(p, context, word + 8, 4);
        word += 16;
    }
    if (flags & HAS_ADDRESS) {
        found.origin.module = string(p, pointer(p, context, word), 8);
        found.address = pointer(p, context, word + 8);
    }
    return found;
}

static tr_node add_frame(const parser *p, tr_node parent, place where, GError **error)
{
    if (where.function)
        return tr_tree_child(p->run->tree, parent, tr_str_of(where.function), error);
    g_autofree char *module = where.origin.module ? g_path_get_basename(where.origin.module) : NULL;
    g_autofree char *name = module ? g_strdup_printf("%s+0x%" PRIx64, module, where.address) : NULL;
    return tr_tree_child(p->run->tree, parent, tr_str_of(name ? name : "<unknown procedure>"),
                         error);
}

/* Entry points and contexts both start with their children and their id. */
static bool add_children(parser *p, GArray *pending, uint64_t at, siblings children, bool is_region,
                         GError **error)
{
    children.size = pointer(p, at, 0);
    children.at = pointer(p, at, 8);
    if (is_region && children.parent == TR_NO_NODE)
        return false;
    if (is_region) {
        g_hash_table_insert(p->meta->rows, GSIZE_TO_POINTER(field(p, at, 16, 4)),
                            GUINT_TO_POINTER(children.parent + 1));
        tr_tree_set_origin(p->run->tree, children.parent, children.origin);
    }
    if (p->meta->frames)
        g_hash_table_insert(p->meta->frames, GSIZE_TO_POINTER(field(p, at, 16, 4)),
                            GUINT_TO_POINTER(children.parent + 1));
    g_array_append_val(pending, children);
    return step(p, at, error);
}

static bool read_context(parser *p, GArray *pending, siblings above, GError **error)
{
    enum { LOOP = 1, LINE = 2 };
    bool is_call = field(p, above.at, 21, 1) != 0;
    uint64_t type = field(p, above.at, 22, 1);
    tr_scope scope = type == LOOP ? TR_SCOPE_LOOP : TR_SCOPE_LINE;
    bool is_region =
        is_call || ((type == LOOP || type == LINE) && (int)p->opts->detail >= (int)scope);
    siblings children = above;
    if (is_region) {
        place where = place_of(p, above.at);
        children.parent = is_call ? add_frame(p, above.parent, where, error)
                                  : tr_scope_child(p->run->tree, above.parent, scope,
                                                   where.origin.file, where.line, error);
        children.origin = where.origin;
        if (!is_call && !where.origin.module)
            children.origin.module = above.origin.module;
    }
    return add_children(p, pending, above.at, children, is_region, error);
}

static bool read_entry_point(parser *p, uint64_t at, GError **error)
{
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(siblings));
    const char *name = string(p, at, 24);
    tr_node row =
        tr_tree_child(p->run->tree, TR_NO_NODE, tr_str_of(name ? name : "unknown entry"), error);
    bool ok = add_children(p, pending, at, (siblings){.parent = row}, true, error);
    while (ok && pending->len > 0) {
        siblings *rest = &g_array_index(pending, siblings, pending->len - 1), first = *rest;
        if (rest->size == 0) {
            g_array_set_size(pending, pending->len - 1);
            continue;
        }
        uint64_t size = 32 + 8 * field(p, first.at, 23, 1);
        if (size > rest->size)
            return tr_fail(error, TR_ERROR_INPUT,
                           "the context at byte %" PRIu64 " is larger than the room for it",
                           first.at);
        rest->at += size;
        rest->size -= size;
        ok = read_context(p, pending, first, error);
    }
    return ok;
}

static bool read_sections(parser *p, GError **error)
{
    if (p->file.size < TR_HPC_HEADER_BYTES + TR_HPC_FOOTER_BYTES)
        return tr_fail(error, TR_ERROR_INPUT, "the file is cut off");
    if (!tr_hpc_check_frame(p->file.at, p->file.at + p->file.size - TR_HPC_FOOTER_BYTES, "meta",
                            error))
        return false;
    const char *title = string(p, section(p, GENERAL), 0);
    if (title)
        tr_metadata_add(&p->run->metadata, "title", title, false);
    read_id_names(p);
    uint64_t metrics = section(p, METRICS), roots = section(p, CONTEXT_TREE);
    for (size_t i = 0; i < field(p, metrics, 8, 4); i++)
        if (!read_metric(p, metrics, pointer(p, metrics, 0) + i * field(p, metrics, 12, 1), error))
            return false;
    for (size_t i = 0; i < field(p, roots, 8, 2); i++)
        if (!read_entry_point(p, pointer(p, roots, 0) + i * field(p, roots, 10, 1), error))
            return false;
    return step(p, TR_HPC_HEADER_BYTES, error);
}

bool tr_hpc_check_frame(const char *header, const char *footer, const char *tag, GError **error)
{
    enum { TAG_AT = 10, MAJOR_AT = 14 };
    if (memcmp(header, "HPCTOOLKIT", TAG_AT) != 0 || memcmp(header + TAG_AT, tag, 4) != 0)
        return tr_fail(error, TR_ERROR_INPUT, "the file does not start with HPCTOOLKIT%s", tag);
    if (header[MAJOR_AT] != 4)
        return tr_fail(error, TR_ERROR_INPUT, "version %d of the database is not supported, only 4",
                       header[MAJOR_AT]);
    return (*footer == '_' && memcmp(footer + 1, tag, 4) == 0) ||
           tr_fail(error, TR_ERROR_INPUT, "the file is cut off: it does not end in _%s.db", tag);
}

tr_hpc_meta *tr_hpc_read_meta(tr_run *run, tr_source *source, bool with_frames, GError **error)
{
    g_autoptr(tr_hpc_meta) meta = g_new(tr_hpc_meta, 1);
    *meta = (tr_hpc_meta){.rows = g_hash_table_new(NULL, NULL),
                          .frames = with_frames ? g_hash_table_new(NULL, NULL) : NULL,
                          .by_value_id = g_ptr_array_new(),
                          .by_statistic_id = g_ptr_array_new(),
                          .rank_kind = -1,
                          .thread_kind = -1};
    parser p = {.run = run, .opts = source->opts, .meta = meta};
    if (!tr_stream_rest(source->in, &p.file, error))
        return NULL;
    p.steps_left = p.file.size / 8;
    return read_sections(&p, error) || tr_stream_blame(source->in, error) ? g_steal_pointer(&meta)
                                                                          : NULL;
}

void tr_hpc_meta_free(tr_hpc_meta *meta)
{
    g_hash_table_unref(meta->rows);
    g_clear_pointer(&meta->frames, g_hash_table_unref);
    g_ptr_array_unref(meta->by_value_id);
    g_ptr_array_unref(meta->by_statistic_id);
    g_free(meta);
}
