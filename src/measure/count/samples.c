#include "measure/count/samples.h"

#include <linux/perf_event.h>

#include "base/index.h"
#include "formats/binary/binary.h"
#include "measure/count/owner.h"

/* The records, as event.c asks for them. All but a sample also end with their time. */
typedef struct {
    struct perf_event_header header;
    uint64_t address;
    uint32_t pid, tid;
    uint64_t time;
} sample_record;

typedef struct {
    struct perf_event_header header;
    uint32_t pid, tid;
    uint64_t start, size, offset;
    char path[];
} mapping_record;

typedef struct {
    struct perf_event_header header;
    uint32_t pid, parent;
} fork_record;

typedef struct {
    uint64_t start, size, offset;
    const char *path; /* interned */
    tr_whereabouts owner;
} mapping;

/* An instruction in a file, and for whom it ran. */
typedef struct {
    const char *path;
    uint64_t offset;
    tr_whereabouts owner;
    double samples;
} spot;

struct tr_count_samples {
    GHashTable *mappings; /* by pid, an array that has the latest last */
    GHashTable *owners;   /* by tid: where its last sample outside the system's libraries was */
    tr_index spot_index;
    GArray *spots;
};

tr_count_samples *tr_count_samples_new(void)
{
    tr_count_samples *samples = g_new(tr_count_samples, 1);
    *samples = (tr_count_samples){
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        g_hash_table_new(NULL, NULL), .spots = g_array_new(false, false, sizeof(spot))};
    return samples;
}

void tr_count_samples_free(tr_count_samples *samples)
{
    g_hash_table_unref(samples->mappings);
    g_hash_table_unref(samples->owners);
    tr_index_clear(&samples->spot_index);
    g_array_unref(samples->spots);
    g_free(samples);
}

static GArray *mappings_of(tr_count_samples *s, uint32_t pid)
{
    if (!g_hash_table_contains(s->mappings, GUINT_TO_POINTER(pid)))
        g_hash_table_insert(s->mappings, GUINT_TO_POINTER(pid),
                            g_array_new(false, false, sizeof(mapping)));
    return g_hash_table_lookup(s->mappings, GUINT_TO_POINTER(pid));
}

static mapping find_mapping(const GArray *mappings, uint64_t address)
{
    for (size_t i = mappings->len; i-- > 0;) {
        mapping m = g_array_index(mappings, mapping, i);
        if (address - m.start < m.size)
            return m;
    }
    return (mapping){.start = address, .path = "", .owner = TR_IN_SYSTEM};
}

/* Optimised code has no cheap way to its callers. So the C library is taken to work for whoever had
 * the thread's sample before. */
static void add_sample(tr_count_samples *s, const sample_record *record)
{
    mapping m = find_mapping(mappings_of(s, record->pid), record->address);
    void *thread = GUINT_TO_POINTER(record->tid);
    if (m.owner != TR_IN_SYSTEM)
        g_hash_table_insert(s->owners, thread, GUINT_TO_POINTER(m.owner));
    spot at = {m.path, record->address - m.start + m.offset,
               GPOINTER_TO_UINT(g_hash_table_lookup(s->owners, thread))};
    uint32_t place =
        tr_index_add(&s->spot_index, tr_scramble((uintptr_t)at.path + at.owner) + at.offset);
    if (place == s->spots->len)
        g_array_append_val(s->spots, at);
    g_array_index(s->spots, spot, place).samples++;
}

static void add_record(tr_count_samples *s, const void *record)
{
    const mapping_record *mapped = record;
    const fork_record *forked = record;
    uint32_t type = ((const struct perf_event_header *)record)->type;
    if (type == PERF_RECORD_SAMPLE) {
        add_sample(s, record);
    } else if (type == PERF_RECORD_MMAP) {
        mapping m = {mapped->start, mapped->size, mapped->offset, g_intern_string(mapped->path),
                     tr_whereabouts_of("", mapped->path)};
        g_array_append_val(mappings_of(s, mapped->pid), m);
    } else if (type == PERF_RECORD_FORK && forked->pid != forked->parent) {
        g_hash_table_insert(s->mappings, GUINT_TO_POINTER(forked->pid),
                            g_array_copy(mappings_of(s, forked->parent)));
    }
}

static int by_time(const void *left, const void *right)
{
    uint64_t times[2];
    const struct perf_event_header *records[] = {*(void *const *)left, *(void *const *)right};
    for (size_t i = 0; i < 2; i++)
        memcpy(&times[i], (const char *)records[i] + records[i]->size - sizeof *times,
               sizeof *times);
    return (times[0] > times[1]) - (times[0] < times[1]);
}

/* A library may be mapped on one CPU and run on another, so the rings are merged by time. */
void tr_count_samples_add(tr_count_samples *samples, const GByteArray *records)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (size_t at = 0; at < records->len;) {
        void *record = records->data + at;
        g_ptr_array_add(order, record);
        at += ((const struct perf_event_header *)record)->size;
    }
    g_ptr_array_sort(order, by_time);
    for (size_t i = 0; i < order->len; i++)
        add_record(samples, order->pdata[i]);
}

/* A new text. `binaries` keeps the files open, and has NULL for one that cannot be read. */
static char *name_spot(const spot *at, GHashTable *binaries)
{
    if (!g_hash_table_contains(binaries, at->path))
        g_hash_table_insert(binaries, (char *)at->path, tr_binary_open(at->path, NULL, NULL));
    tr_binary *binary = g_hash_table_lookup(binaries, at->path);
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(tr_frame));
    if (binary)
        tr_binary_frames(binary, tr_binary_address_at(binary, at->offset), 0, false, frames);
    const char *function = frames->len > 0 ? g_array_index(frames, tr_frame, 0).function : NULL;
    if (function)
        return g_strdup(function);
    g_autofree char *module = g_path_get_basename(at->path);
    return *at->path ? g_strdup_printf("(code in %s)", module) : g_strdup("(unknown)");
}

static void close_binary(void *binary)
{
    if (binary)
        tr_binary_free(binary);
}

/* A runtime may be linked into the program, and is then known only by its functions' names. */
tr_sample_totals tr_count_samples_name(const tr_count_samples *samples, GHashTable *functions)
{
    g_autoptr(GHashTable) binaries = g_hash_table_new_full(NULL, NULL, NULL, close_binary);
    tr_sample_totals totals = {0};
    for (size_t i = 0; i < samples->spots->len; i++) {
        const spot *at = &g_array_index(samples->spots, spot, i);
        g_autofree char *name = at->owner == TR_IN_PROGRAM ? name_spot(at, binaries) : NULL;
        tr_whereabouts owner = name ? tr_whereabouts_of(name, "") : at->owner;
        if (owner == TR_IN_MPI) {
            totals.in_mpi += at->samples;
        } else if (owner == TR_IN_OPENMP) {
            totals.in_openmp += at->samples;
        } else {
            totals.in_program += at->samples;
            tr_add_to_function(functions, name, at->samples);
        }
    }
    return totals;
}
