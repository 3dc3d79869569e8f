#include <glib.h>

#if TR_HAVE_OTF2
#include "formats/trace/probe/archive.h"

#include "base/index.h"
#include "formats/trace/otf2_ends.h"
#include "formats/trace/otf2_quiet.h"

enum {
    PERIODS = 1 << 16,     /* over which the size is counted */
    TIME_BYTES = 9,        /* of a time stamp */
    LOCATION_BYTES = 8192, /* its two files take a block each, however short they are */
    DEFINITION_BYTES = 32,
    ATTRIBUTE_BYTES = 12,
};

/* Numbers distinct runs of bytes. */
typedef struct {
    GHashTable *numbers; /* each plus one, by GBytes */
    GPtrArray *items;
} table;

typedef struct {
    OTF2_StringRef name, file;
    uint32_t role, paradigm;
} region;

/* Its members follow it. */
typedef struct {
    uint32_t type, paradigm;
} group;

typedef struct {
    tr_comm_identity identity;
    uint64_t name;
} comm;

typedef struct {
    uint32_t rank, thread;
    OTF2_StringRef host;
    uint64_t events;
} location;

struct tr_archive {
    char *folder;
    OTF2_Archive *otf2;
    OTF2_ErrorCode failure;
    /* After a failed write, libotf2 3.0 frees a buffer twice when it is closed, so it is leaked. */
    bool has_broken_writer;
    table strings, regions, groups, comms, windows;
    GArray *locations;
    uint32_t mpi_size;
    uint64_t length_ns, period_ns, last_ns;
    uint64_t limit_bytes, size_bytes;
    uint64_t *period_bytes; /* of the events */
};

static table new_table(void)
{
    return (table){g_hash_table_new(g_bytes_hash, g_bytes_equal),
                   g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
}

static uint32_t add_to(tr_archive *a, table *t, const void *data, size_t size)
{
    g_autoptr(GBytes) item = g_bytes_new(data, size);
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(t->numbers, item));
    if (number > 0)
        return number - 1;
    a->size_bytes += size + DEFINITION_BYTES;
    g_ptr_array_add(t->items, item);
    g_hash_table_insert(t->numbers, g_steal_pointer(&item), GUINT_TO_POINTER(t->items->len));
    return t->items->len - 1;
}

static const void *item_of(const table *t, uint32_t number, size_t *size)
{
    return g_bytes_get_data(t->items->pdata[number], size);
}

static OTF2_StringRef string_of(tr_archive *a, const char *text)
{
    enum { MAX_BYTES = 60000 };
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)MIN(strlen(text), MAX_BYTES));
    return add_to(a, &a->strings, valid, strlen(valid) + 1);
}

OTF2_RegionRef tr_archive_region(tr_archive *a, const char *name, OTF2_RegionRole role,
                                 OTF2_Paradigm paradigm, const char *file)
{
    region r = {string_of(a, name), file ? string_of(a, file) : OTF2_UNDEFINED_STRING, role,
                paradigm};
    return add_to(a, &a->regions, &r, sizeof r);
}

/* A paradigm's list of locations comes before its other groups, and is filled in at the end. */
static OTF2_GroupRef add_group(tr_archive *a, group g, const uint64_t *members, size_t count)
{
    add_to(a, &a->groups, &(group){OTF2_GROUP_TYPE_COMM_LOCATIONS, g.paradigm}, sizeof g);
    g_autoptr(GByteArray) whole = g_byte_array_new();
    g_byte_array_append(whole, (const guint8 *)&g, sizeof g);
    g_byte_array_append(whole, (const guint8 *)members, (guint)(count * sizeof *members));
    return add_to(a, &a->groups, whole->data, whole->len);
}

OTF2_GroupRef tr_archive_group(tr_archive *a, OTF2_Paradigm paradigm, const uint64_t *members,
                               size_t count)
{
    return add_group(a, (group){OTF2_GROUP_TYPE_COMM_GROUP, paradigm}, members, count);
}

OTF2_GroupRef tr_archive_self_group(tr_archive *a)
{
    return add_group(a, (group){OTF2_GROUP_TYPE_COMM_SELF, OTF2_PARADIGM_MPI}, NULL, 0);
}

OTF2_CommRef tr_archive_comm(tr_archive *a, const tr_comm_identity *identity, const char *name)
{
    return add_to(a, &a->comms, &(comm){*identity, string_of(a, name)}, sizeof(comm));
}

OTF2_RmaWinRef tr_archive_window(tr_archive *a, OTF2_CommRef on, uint32_t ordinal)
{
    return add_to(a, &a->windows, (uint32_t[]){on, ordinal}, 2 * sizeof ordinal);
}

/* Opening and closing */

static void check(tr_archive *a, OTF2_ErrorCode code)
{
    a->failure = a->failure == OTF2_SUCCESS ? code : a->failure;
}

/* libotf2 returns no error if the last write to a file fails. */
static void check_file(tr_archive *a, const char *name, uint64_t chunk_bytes)
{
    g_autofree char *path = g_build_filename(a->folder, name, NULL);
    check(a, tr_otf2_read_ending(path, chunk_bytes).is_whole ? OTF2_SUCCESS : OTF2_ERROR_ENOSPC);
}

/* libotf2 fixes the callbacks' parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef id,
                                   void *caller, bool is_final)
{
    return OTF2_FLUSH;
}

/* A writer gets one chunk, and is flushed when it asks for another. By itself it takes 128 MiB. */
static void *give_chunk(void *data, OTF2_FileType type, OTF2_LocationRef id, void **chunk,
                        uint64_t size_bytes)
{
    return *chunk ? NULL : (*chunk = g_malloc(size_bytes));
}

static void take_chunk(void *data, OTF2_FileType type, OTF2_LocationRef id, void **chunk,
                       bool is_final)
{
    g_clear_pointer(chunk, g_free);
}
// NOLINTEND(misc-unused-parameters)

/* A chunk of definitions has to hold the list of all locations, at up to 9 bytes for each. */
static void open_files(tr_archive *a, uint64_t locations)
{
    static const OTF2_FlushCallbacks FLUSHING = {always_flush};
    static const OTF2_MemoryCallbacks MEMORY = {give_chunk, take_chunk};
    uint64_t definition_bytes = CLAMP(10 * locations, OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MAX);
    tr_otf2_keep_quiet();
    a->otf2 = OTF2_Archive_Open(a->folder, "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                definition_bytes, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    check(a, OTF2_Archive_SetFlushCallbacks(a->otf2, &FLUSHING, NULL));
    check(a, OTF2_Archive_SetMemoryCallbacks(a->otf2, &MEMORY, NULL));
    check(a, OTF2_Archive_SetSerialCollectiveCallbacks(a->otf2));
    check(a, OTF2_Archive_SetCreator(a->otf2, "treering " TR_VERSION));
    check(a, OTF2_Archive_OpenEvtFiles(a->otf2));
    check(a, OTF2_Archive_OpenDefFiles(a->otf2));
}

tr_archive *tr_archive_new(const char *folder, uint64_t length_ns, uint32_t mpi_size,
                           uint64_t threads, uint64_t limit_bytes)
{
    tr_archive *a = g_new(tr_archive, 1);
    *a = (tr_archive){.folder = g_strdup(folder),
                      .strings = new_table(),
                      .regions = new_table(),
                      .groups = new_table(),
                      .comms = new_table(),
                      .windows = new_table(),
                      .locations = g_array_new(false, false, sizeof(location)),
                      .mpi_size = mpi_size,
                      .length_ns = length_ns,
                      .period_ns = length_ns / PERIODS + 1,
                      .limit_bytes = limit_bytes,
                      .period_bytes = g_new0(uint64_t, PERIODS)};
    string_of(a, "");
    if (mpi_size > 0)
        tr_archive_self_group(a);
    open_files(a, mpi_size + threads);
    return a;
}

void tr_archive_free(tr_archive *a)
{
    if (a->otf2 && !a->has_broken_writer)
        OTF2_Archive_Close(a->otf2);
    table *tables[] = {&a->strings, &a->regions, &a->groups, &a->comms, &a->windows};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_hash_table_unref(tables[i]->numbers);
        g_ptr_array_unref(tables[i]->items);
    }
    g_array_unref(a->locations);
    g_free(a->period_bytes);
    g_free(a->folder);
    g_free(a);
}

/* Events */

bool tr_archive_is_full(const tr_archive *a)
{
    return a->size_bytes > a->limit_bytes;
}

/* A little is left for the records that end the locations. */
uint64_t tr_archive_fitting_ns(const tr_archive *a)
{
    uint64_t size = a->size_bytes, period = PERIODS;
    while (period > 0 && size > a->limit_bytes - a->limit_bytes / 32)
        size -= a->period_bytes[--period];
    return period * a->period_ns;
}

static OTF2_LocationRef id_of(const location *l)
{
    return tr_pair_key(l->thread, l->rank);
}

/* The times are aligned already. Other tools look for two offsets all the same. */
static void write_offsets(tr_archive *a, OTF2_LocationRef id, uint64_t error_ns)
{
    OTF2_DefWriter *writer = OTF2_Archive_GetDefWriter(a->otf2, id);
    check(a, OTF2_DefWriter_WriteClockOffset(writer, 0, 0, (double)error_ns));
    check(a, OTF2_DefWriter_WriteClockOffset(writer, a->length_ns + 1, 0, (double)error_ns));
    check(a, OTF2_Archive_CloseDefWriter(a->otf2, writer));
}

static bool is_writing(const tr_archive *a)
{
    return a->failure == OTF2_SUCCESS && !tr_archive_is_full(a);
}

tr_location_writer *tr_location_open(tr_archive *a, uint32_t rank, uint32_t thread,
                                     const char *host, uint64_t clock_error_ns)
{
    location l = {rank, thread, string_of(a, host)};
    tr_location_writer out = {a, a->locations->len, .attributes = OTF2_AttributeList_New()};
    g_array_append_val(a->locations, l);
    a->size_bytes += LOCATION_BYTES;
    if (is_writing(a)) {
        write_offsets(a, id_of(&l), clock_error_ns);
        out.writer = OTF2_Archive_GetEvtWriter(a->otf2, id_of(&l));
        check(a, out.writer ? OTF2_SUCCESS : OTF2_ERROR_FILE_CAN_NOT_OPEN);
    }
    return g_memdup2(&out, sizeof out);
}

void tr_location_close(tr_location_writer *out)
{
    tr_archive *a = out->archive;
    if (out->writer && !a->has_broken_writer) {
        location *l = &g_array_index(a->locations, location, out->number);
        check(a, OTF2_EvtWriter_GetNumberOfEvents(out->writer, &l->events));
        check(a, OTF2_Archive_CloseEvtWriter(a->otf2, out->writer));
        g_autofree char *events = g_strdup_printf("traces/%" G_GUINT64_FORMAT ".evt", id_of(l)),
                        *definitions =
                            g_strdup_printf("traces/%" G_GUINT64_FORMAT ".def", id_of(l));
        check_file(a, events, OTF2_CHUNK_SIZE_MIN);
        check_file(a, definitions, 0);
    }
    a->last_ns = MAX(a->last_ns, out->now_ns);
    OTF2_AttributeList_Delete(out->attributes);
    g_free(out);
}

bool tr_location_advance(tr_location_writer *out, uint64_t time_ns, size_t size_bytes)
{
    tr_archive *a = out->archive;
    if (time_ns > out->now_ns) {
        out->now_ns = time_ns;
        size_bytes += TIME_BYTES;
    }
    size_bytes += (size_t)ATTRIBUTE_BYTES * OTF2_AttributeList_GetNumberOfElements(out->attributes);
    a->size_bytes += size_bytes;
    a->period_bytes[MIN(out->now_ns / a->period_ns, PERIODS - 1)] += size_bytes;
    if (!is_writing(a))
        OTF2_AttributeList_RemoveAllAttributes(out->attributes);
    return is_writing(a);
}

void tr_location_check(tr_location_writer *out, OTF2_ErrorCode code)
{
    out->archive->has_broken_writer |= code != OTF2_SUCCESS;
    check(out->archive, code);
}

/* The global definitions. A string is written when it is first needed, so that it comes first. */

typedef struct {
    tr_archive *a;
    OTF2_GlobalDefWriter *writer;
    uint32_t strings; /* that have been written */
} definer;

#define DEFINE(d, kind, ...)                                                                       \
    check((d)->a, OTF2_GlobalDefWriter_Write##kind((d)->writer, __VA_ARGS__))

static OTF2_StringRef define_string(definer *d, const char *text)
{
    OTF2_StringRef id = string_of(d->a, text);
    for (; d->strings < d->a->strings.items->len; d->strings++)
        DEFINE(d, String, d->strings, item_of(&d->a->strings, d->strings, NULL));
    return id;
}

static OTF2_StringRef define_numbered(definer *d, const char *word, uint32_t number)
{
    g_autofree char *text = g_strdup_printf("%s %u", word, number);
    return define_string(d, text);
}

static void define_attributes(definer *d)
{
    static const struct {
        const char *name, *description;
        OTF2_Type type;
    } ATTRIBUTES[] = {
        [TR_ATTRIBUTE_BYTES] = {"bytes", "that the call has moved", OTF2_TYPE_UINT64},
        [TR_ATTRIBUTE_PEER] = {"peer", "whose message a probe has found", OTF2_TYPE_UINT32},
        [TR_ATTRIBUTE_COMM] = {"communicator", "of that message", OTF2_TYPE_COMM},
        [TR_ATTRIBUTE_TAG] = {"tag", "of that message", OTF2_TYPE_UINT32}};
    for (uint32_t i = 0; i < G_N_ELEMENTS(ATTRIBUTES); i++) {
        OTF2_StringRef name = define_string(d, ATTRIBUTES[i].name);
        DEFINE(d, Attribute, i, name, define_string(d, ATTRIBUTES[i].description),
               ATTRIBUTES[i].type);
    }
}

static void define_locations(definer *d)
{
    const location *all = (const location *)(void *)d->a->locations->data;
    g_auto(tr_index) hosts = {0}, ranks = {0};
    OTF2_StringRef machine = define_string(d, "machine"), node = define_string(d, "node");
    DEFINE(d, SystemTreeNode, 0, machine, machine, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (const location *l = all; l < all + d->a->locations->len; l++) {
        uint32_t known_hosts = hosts.count, host = tr_index_add(&hosts, l->host);
        if (host == known_hosts)
            DEFINE(d, SystemTreeNode, host + 1, l->host, node, 0);
        uint32_t known_ranks = ranks.count, process = tr_index_add(&ranks, l->rank);
        if (process == known_ranks)
            DEFINE(d, LocationGroup, process,
                   define_numbered(d, d->a->mpi_size > 0 ? "MPI Rank" : "Process", l->rank),
                   OTF2_LOCATION_GROUP_TYPE_PROCESS, host + 1, OTF2_UNDEFINED_LOCATION_GROUP);
        DEFINE(d, Location, id_of(l), define_numbered(d, "Thread", l->thread),
               OTF2_LOCATION_TYPE_CPU_THREAD, l->events, process);
    }
}

static void define_location_list(definer *d, OTF2_GroupRef id, OTF2_Paradigm paradigm)
{
    bool is_mpi = paradigm == OTF2_PARADIGM_MPI;
    uint32_t count = is_mpi ? d->a->mpi_size : d->a->locations->len;
    g_autofree uint64_t *members = g_new(uint64_t, count + 1);
    for (uint32_t i = 0; i < count; i++)
        members[i] = id_of(is_mpi ? &(location){i} : &g_array_index(d->a->locations, location, i));
    DEFINE(d, Paradigm, paradigm, define_string(d, is_mpi ? "MPI" : "OpenMP"),
           is_mpi ? OTF2_PARADIGM_CLASS_PROCESS : OTF2_PARADIGM_CLASS_THREAD_FORK_JOIN);
    DEFINE(d, Group, id, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS, paradigm, OTF2_GROUP_FLAG_NONE, count,
           members);
}

static void define_communication(definer *d)
{
    const tr_archive *a = d->a;
    for (uint32_t id = 0; id < a->groups.items->len; id++) {
        size_t size = 0;
        const group *g = item_of(&a->groups, id, &size);
        if (g->type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
            define_location_list(d, id, (OTF2_Paradigm)g->paradigm);
        else
            DEFINE(d, Group, id, 0, (OTF2_GroupType)g->type, (OTF2_Paradigm)g->paradigm,
                   OTF2_GROUP_FLAG_NONE, (uint32_t)((size - sizeof *g) / sizeof(uint64_t)),
                   (const uint64_t *)(const void *)(g + 1));
    }
    for (uint32_t id = 0; id < a->comms.items->len; id++) {
        const comm *c = item_of(&a->comms, id, NULL);
        const OTF2_GroupRef *groups = c->identity.groups;
        if (groups[1] == OTF2_UNDEFINED_GROUP)
            DEFINE(d, Comm, id, (OTF2_StringRef)c->name, groups[0], c->identity.parent,
                   OTF2_COMM_FLAG_NONE);
        else
            DEFINE(d, InterComm, id, (OTF2_StringRef)c->name, groups[0], groups[1],
                   OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    }
    for (uint32_t id = 0; id < a->windows.items->len; id++)
        DEFINE(d, RmaWin, id, define_string(d, "MPI window"),
               *(const OTF2_CommRef *)item_of(&a->windows, id, NULL),
               OTF2_RMA_WIN_FLAG_CREATE_DESTROY_EVENTS);
}

static void define_all(definer *d, uint64_t date_ns)
{
    DEFINE(d, ClockProperties, 1000000000, 0, d->a->last_ns, date_ns);
    define_attributes(d);
    define_locations(d);
    for (uint32_t id = 0; id < d->a->regions.items->len; id++) {
        const region *r = item_of(&d->a->regions, id, NULL);
        DEFINE(d, Region, id, r->name, r->name, 0, (OTF2_RegionRole)r->role,
               (OTF2_Paradigm)r->paradigm, OTF2_REGION_FLAG_NONE, r->file, 0, 0);
    }
    define_communication(d);
}

bool tr_archive_finish(tr_archive *a, uint64_t date_ns, GError **error)
{
    if (a->failure == OTF2_SUCCESS) {
        check(a, OTF2_Archive_CloseEvtFiles(a->otf2));
        check(a, OTF2_Archive_CloseDefFiles(a->otf2));
        define_all(&(definer){a, OTF2_Archive_GetGlobalDefWriter(a->otf2)}, date_ns);
        check(a, OTF2_Archive_Close(g_steal_pointer(&a->otf2)));
        check_file(a, "traces.def", 0);
    }
    return a->failure == OTF2_SUCCESS || tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s",
                                                 a->folder, OTF2_Error_GetDescription(a->failure));
}
#endif
