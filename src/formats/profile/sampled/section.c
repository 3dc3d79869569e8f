#include "formats/profile/sampled/section.h"

#include "base/index.h"
#include "formats/counts.h"

struct tr_sample_section {
    tr_sample_counts counts;
    GArray *images, *nodes;
    tr_index image_ids, node_ids;
    GStringChunk *names;
};

tr_sample_section *tr_sample_section_new(void)
{
    tr_sample_section *section = g_new0(tr_sample_section, 1);
    section->images = g_array_new(false, false, sizeof(tr_raw_image));
    section->nodes = g_array_new(false, false, sizeof(tr_raw_node));
    section->names = g_string_chunk_new(4096);
    return section;
}

void tr_sample_section_free(tr_sample_section *section)
{
    g_array_unref(section->images);
    g_array_unref(section->nodes);
    tr_index_clear(&section->image_ids);
    tr_index_clear(&section->node_ids);
    g_string_chunk_free(section->names);
    g_free(section);
}

const tr_raw_node *tr_sample_section_nodes(const tr_sample_section *section, size_t *count)
{
    *count = section->nodes->len;
    return (const void *)section->nodes->data;
}

tr_sample_counts tr_sample_section_counts(const tr_sample_section *section)
{
    return section->counts;
}

uint32_t tr_sample_section_find(const tr_sample_section *section, uint64_t id)
{
    return tr_index_find(&section->node_ids, id);
}

static bool read_image(tr_sample_section *section, tr_str rest, GError **error)
{
    double id = 0;
    if (!tr_take_counts(&rest, &id, 1, G_MAXUINT32, error))
        return false;
    g_autofree char *build_id = tr_str_dup(tr_str_take_until(&rest, ' ')), *path = tr_str_dup(rest);
    tr_raw_image image = {g_intern_string(path),
                          g_str_equal(build_id, "-") ? NULL : g_intern_string(build_id)};
    if (tr_index_add(&section->image_ids, (uint64_t)id) != section->images->len)
        return tr_fail(error, TR_ERROR_INPUT, "two images have the id %.0f", id);
    g_array_append_val(section->images, image);
    return true;
}

static bool read_frame(const tr_sample_section *section, tr_str rest, tr_raw_node *node,
                       GError **error)
{
    enum { IMAGE, ADDRESS, FUNCTION, BYTES, FIELDS };
    double f[FIELDS];
    if (!tr_take_counts(&rest, f, FIELDS, 1e19, error))
        return false;
    uint32_t image = tr_index_find(&section->image_ids, (uint64_t)f[IMAGE]);
    if (image == TR_NOT_INDEXED)
        return tr_fail(error, TR_ERROR_INPUT, "the frame's image does not exist");
    node->image = g_array_index(section->images, tr_raw_image, image);
    node->address = (uint64_t)f[ADDRESS];
    node->function = (uint64_t)f[FUNCTION];
    node->function_bytes = (uint64_t)f[BYTES];
    return true;
}

static bool take_end(tr_str *rest, tr_raw_node *node, GError **error)
{
    double id = 0;
    if (!tr_take_counts(rest, &id, 1, G_MAXUINT32, error))
        return false;
    node->end_id = (uint64_t)id;
    return true;
}

static bool read_named(tr_sample_section *section, tr_str rest, tr_raw_node *node, GError **error)
{
    enum { CALLS, BYTES, FLOPS, TRAFFIC, FIELDS };
    double f[FIELDS];
    if (!tr_take_counts(&rest, f, FIELDS, 1e60, error) || !take_end(&rest, node, error))
        return false;
    node->calls = f[CALLS];
    node->bytes = f[BYTES];
    node->flops = f[FLOPS];
    node->traffic_bytes = f[TRAFFIC];
    node->name = g_string_chunk_insert_len(section->names, rest.at, (gssize)rest.size);
    return true;
}

static bool read_node(tr_sample_section *section, tr_raw_kind kind, tr_str rest, GError **error)
{
    enum { ID, PARENT, THREAD, RUNNING, ABSENT, FIELDS };
    double f[FIELDS];
    if (!tr_take_counts(&rest, f, FIELDS, 1e19, error))
        return false;
    uint32_t parent = tr_sample_section_find(section, (uint64_t)f[PARENT]);
    if ((parent == TR_NO_RAW_NODE && (f[PARENT] > 0 || kind != TR_RAW_THREAD)) ||
        f[THREAD] >= TR_SAMPLE_MAX_THREADS)
        return tr_fail(error, TR_ERROR_INPUT, "the node's parent or thread does not exist");
    if (f[THREAD] == 0 && parent != TR_NO_RAW_NODE &&
        g_array_index(section->nodes, tr_raw_node, parent).thread != 0)
        return tr_fail(error, TR_ERROR_INPUT, "the first thread cannot be below another");
    tr_raw_node node = {kind, parent, (uint32_t)f[THREAD], f[RUNNING] / 1e9, f[ABSENT] / 1e9};
    if (kind == TR_RAW_FRAME && !read_frame(section, rest, &node, error))
        return false;
    if ((kind == TR_RAW_REGION || kind == TR_RAW_CALL) && !read_named(section, rest, &node, error))
        return false;
    if (kind == TR_RAW_THREAD && !take_end(&rest, &node, error))
        return false;
    if (f[ID] < 1 || tr_index_add(&section->node_ids, (uint64_t)f[ID]) != section->nodes->len)
        return tr_fail(error, TR_ERROR_INPUT, "expected an id above 0 that no other node has");
    g_array_append_val(section->nodes, node);
    return true;
}

/* In a trace's names, a scope may be written before it has ended. */
static bool read_late_end(tr_sample_section *section, tr_str rest, GError **error)
{
    double id = 0;
    if (!tr_take_counts(&rest, &id, 1, G_MAXUINT32, error))
        return false;
    uint32_t node = tr_sample_section_find(section, (uint64_t)id);
    return node == TR_NO_RAW_NODE ||
           take_end(&rest, &g_array_index(section->nodes, tr_raw_node, node), error);
}

static bool read_totals(tr_sample_counts *counts, tr_str word, tr_str rest, GError **error)
{
    double f[3] = {0};
    if (tr_str_is(word, "crowded"))
        return tr_take_counts(&rest, &counts->crowded, 1, 1e19, error);
    if (tr_str_is(word, "clock")) {
        bool ok = tr_take_counts(&rest, f, 2, 1e19, error);
        counts->has_counters = f[1] > 0;
        return ok;
    }
    if (!tr_str_is(word, "samples"))
        return true; /* from a later release */
    bool ok = tr_take_counts(&rest, f, 3, 1e19, error);
    counts->samples = f[0];
    counts->dropped = f[1];
    counts->unsampled_threads = f[2];
    return ok;
}

bool tr_sample_section_read(tr_sample_section *section, tr_str line, GError **error)
{
    static const char *const KINDS[] = {"frame", "lost", "thread", "region",
                                        "call",  "team", "worker"};
    tr_str word = tr_str_take_word(&line);
    for (size_t kind = 0; kind < G_N_ELEMENTS(KINDS); kind++)
        if (tr_str_is(word, KINDS[kind]))
            return read_node(section, (tr_raw_kind)kind, line, error);
    if (tr_str_is(word, "image"))
        return read_image(section, line, error);
    if (tr_str_is(word, "ended"))
        return read_late_end(section, line, error);
    if (!tr_str_is(word, "counts"))
        return read_totals(&section->counts, word, line, error);
    if (section->nodes->len == 0)
        return tr_fail(error, TR_ERROR_INPUT, "expected a node before its counts");
    tr_raw_node *last = &g_array_index(section->nodes, tr_raw_node, section->nodes->len - 1);
    return tr_take_counts(&line, last->counts, TR_SAMPLE_COUNTERS, 1e20, error);
}
