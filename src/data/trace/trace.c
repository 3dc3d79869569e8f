#include "data/trace/trace.h"

#include <inttypes.h>

#include "data/trace/gpu_names.h"

tr_trace *tr_trace_new(const char *path, const char *format, bool accepts_cuts)
{
    tr_trace *trace = g_new(tr_trace, 1);
    *trace = (tr_trace){.path = g_strdup(path),
                        .format = format,
                        .ticks_per_s = 1e9,
                        .ranks = g_array_new(false, false, sizeof(int64_t)),
                        .tracks = g_array_new(false, false, sizeof(tr_track_info)),
                        .regions = g_array_new(false, false, sizeof(tr_trace_region)),
                        .launches = g_array_new(false, false, sizeof(tr_launch)),
                        .counters = g_ptr_array_new_with_free_func(g_free),
                        .notes = tr_notes_new(),
                        .accepts_cuts = accepts_cuts,
                        .paths = tr_tree_new(),
                        .strings = g_string_chunk_new(4096),
                        .region_index = g_hash_table_new(g_str_hash, g_str_equal)};
    tr_metadata_init(&trace->metadata);
    return trace;
}

void tr_trace_close(tr_trace *trace)
{
    if (trace->reader)
        trace->close(g_steal_pointer(&trace->reader));
}

void tr_trace_free(tr_trace *trace)
{
    tr_trace_close(trace);
    g_hash_table_unref(trace->region_index);
    g_string_chunk_free(trace->strings);
    tr_index_clear(&trace->path_index);
    tr_tree_free(trace->paths);
    g_ptr_array_unref(trace->notes);
    tr_metadata_clear(&trace->metadata);
    g_ptr_array_unref(trace->counters);
    g_array_unref(trace->launches);
    g_array_unref(trace->regions);
    g_array_unref(trace->tracks);
    g_array_unref(trace->ranks);
    g_free(trace->path);
    g_free(trace);
}

/* Fortran's bindings are in lower case, and samples show the profiling interface. */
static bool is_mpi_name(const char *name)
{
    return g_ascii_strncasecmp(name + (g_ascii_toupper(*name) == 'P'), "MPI_", 4) == 0 &&
           (g_ascii_isupper(*name) || g_str_has_suffix(name, "_") || strstr(name, "_ ["));
}

uint32_t tr_trace_find_region(const tr_trace *trace, const char *name)
{
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(trace->region_index, name));
    return number > 0 ? number - 1 : TR_NO_REGION;
}

uint32_t tr_trace_add_region(tr_trace *trace, const char *name, tr_region_kind kind)
{
    uint32_t known = tr_trace_find_region(trace, name);
    if (known != TR_NO_REGION)
        return known;
    if (kind == TR_REGION_WORK)
        kind = is_mpi_name(name) ? TR_REGION_MPI : tr_gpu_kind_of(name);
    tr_trace_region region = {g_string_chunk_insert(trace->strings, name), kind};
    g_array_append_val(trace->regions, region);
    g_hash_table_insert(trace->region_index, (char *)region.name,
                        GUINT_TO_POINTER(trace->regions->len));
    return trace->regions->len - 1;
}

void tr_trace_add_track(tr_trace *trace, int64_t rank, tr_track_info track)
{
    bool is_first = trace->ranks->len == 0 || tr_trace_rank(trace, trace->ranks->len - 1) != rank;
    if (is_first)
        g_array_append_val(trace->ranks, rank);
    track.rank = trace->ranks->len - 1;
    track.thread = is_first ? 0 : tr_trace_track(trace, trace->tracks->len - 1)->thread + 1;
    track.name = g_string_chunk_insert_const(trace->strings, track.name ? track.name : "");
    g_array_append_val(trace->tracks, track);
}

char *tr_track_label(const tr_trace *trace, size_t track)
{
    const tr_track_info *own = tr_trace_track(trace, track);
    int64_t rank = tr_trace_rank(trace, own->rank);
    if (own->thread == 0 && (track + 1 == trace->tracks->len || own[1].thread == 0))
        return g_strdup_printf("%" PRId64, rank);
    return *own->name ? g_strdup_printf("%" PRId64 " %s", rank, own->name)
                      : g_strdup_printf("%" PRId64 ".%u", rank, own->thread);
}

char *tr_ranks_label(const tr_trace *trace, uint32_t first, uint32_t last)
{
    return first == last ? g_strdup_printf("%" PRId64, tr_trace_rank(trace, first))
                         : g_strdup_printf("%" PRId64 "–%" PRId64, tr_trace_rank(trace, first),
                                           tr_trace_rank(trace, last));
}

const char *tr_region_kind_name(tr_region_kind kind)
{
    static const char *const NAMES[] = {[TR_REGION_WORK] = "work",
                                        [TR_REGION_MPI] = "mpi",
                                        [TR_REGION_IDLE] = "idle",
                                        [TR_REGION_COMMUNICATION] = "communication",
                                        [TR_REGION_COPY] = "copy"};
    return NAMES[kind];
}

bool tr_require_messages(const tr_trace *trace, GError **error)
{
    return trace->has_messages ||
           tr_fail(error, TR_ERROR_USAGE, "%s: " TR_NO_MESSAGES, trace->path);
}

/* Nodes are added here only, so the tree and the index number them alike. */
tr_node tr_trace_path(tr_trace *trace, tr_node parent, uint32_t region, GError **error)
{
    uint64_t key = tr_pair_key(parent, region);
    tr_node node = tr_index_find(&trace->path_index, key);
    if (node != TR_NOT_INDEXED)
        return node;
    tr_str name = tr_str_of(tr_trace_region_at(trace, region)->name);
    return tr_tree_child(trace->paths, parent, name, error) == TR_NO_NODE
               ? TR_NO_NODE
               : tr_index_add(&trace->path_index, key);
}
