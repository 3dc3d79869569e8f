/* OTF2 archives, through libotf2, one location at a time: the library's merging reader holds a
 * buffer and an open file for every location. */
#include "formats/source.h"
#include "formats/trace/format.h"

static bool is_anchor(tr_str head)
{
    return head.size > 7 && memcmp(head.at + 2, "OTF2", 5) == 0;
}

#if TR_HAVE_OTF2
#include <inttypes.h>

#include "formats/trace/otf2_ends.h"
#include "formats/trace/otf2_events.h"
#include "formats/trace/otf2_quiet.h"

typedef struct {
    OTF2_Reader *reader;
    OTF2_EvtReaderCallbacks *callbacks;
    tr_otf2_defs defs;
    char *stem;             /* the anchor's path without its extension: the folder of the events */
    uint64_t chunk_bytes;   /* of the events */
    bool needs_definitions; /* a file of them for each location */
    tr_index introduced;    /* the locations whose own definitions have been read */
    tr_otf2_playing playing;
} archive;

/* A location's own definitions hold its mapping tables and clock offsets, which the library then
 * applies by itself. It takes them only once. Other tools may write none, but Score-P's events
 * are wrong without them. */
static bool introduce(archive *a, OTF2_LocationRef location, GError **error)
{
    if (tr_index_find(&a->introduced, location) != TR_NOT_INDEXED)
        return true;
    g_autofree char *path = g_strdup_printf("%s/%" PRIu64 ".def", a->stem, location);
    tr_otf2_ending ending = tr_otf2_read_ending(path, 0);
    if (!ending.exists && a->needs_definitions)
        return tr_fail(error, TR_ERROR_INPUT, "%s: the file is missing", path);
    OTF2_DefReader *in =
        ending.is_whole || !ending.exists ? OTF2_Reader_GetDefReader(a->reader, location) : NULL;
    uint64_t count = 0;
    bool ok = in ? OTF2_Reader_ReadAllLocalDefinitions(a->reader, in, &count) == OTF2_SUCCESS
                 : !ending.exists;
    if (in)
        OTF2_Reader_CloseDefReader(a->reader, in);
    if (ok)
        tr_index_add(&a->introduced, location);
    return ok || tr_fail(error, TR_ERROR_INPUT, "%s: the definitions are cut off or damaged", path);
}

static bool read_events(archive *a, OTF2_LocationRef location, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%" PRIu64 ".evt", a->stem, location);
    tr_otf2_ending ending = tr_otf2_read_ending(path, a->chunk_bytes);
    OTF2_EvtReader *in = OTF2_Reader_GetEvtReader(a->reader, location);
    if (!in)
        return tr_fail(error, TR_ERROR_INPUT, "%s: the file is %s", path,
                       ending.exists ? "cut off or damaged" : "missing");
    uint64_t count = 0;
    a->playing.undefined = NULL;
    OTF2_Reader_RegisterEvtCallbacks(a->reader, in, a->callbacks, &a->playing);
    /* Asking for one more shows that there is none. Archives that use SIONlib have no such file. */
    uint64_t most = ending.exists ? ending.events + ending.is_whole : UINT64_MAX;
    bool ok =
        (most == 0 || OTF2_Reader_ReadLocalEvents(a->reader, in, most, &count) == OTF2_SUCCESS) &&
        count < most && (ending.is_whole || !ending.exists);
    OTF2_EvtReader_GetPos(in, &count);
    OTF2_Reader_CloseEvtReader(a->reader, in);
    if (a->playing.undefined)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: event %" PRIu64 " names a %s that is not defined", path, count,
                       a->playing.undefined);
    return ok || tr_fail(error, TR_ERROR_INPUT,
                         "%s: the file is cut off or damaged after event %" PRIu64, path, count);
}

static bool play(void *reader, const tr_track_info *track, tr_player *player, GError **error)
{
    archive *a = reader;
    GError *cause = NULL;
    a->playing.player = player;
    a->playing.rank = track->rank;
    return (introduce(a, track->key, &cause) && read_events(a, track->key, &cause)) ||
           tr_play_cut(player, cause, error);
}

static void close_archive(void *reader)
{
    archive *a = reader;
    if (a->reader)
        OTF2_Reader_Close(a->reader);
    OTF2_EvtReaderCallbacks_Delete(a->callbacks);
    tr_otf2_defs_clear(&a->defs);
    tr_index_clear(&a->introduced);
    g_array_unref(a->playing.stack);
    g_free(a->stem);
    g_free(a);
}

static void describe(tr_trace *trace, archive *a)
{
    g_autofree char *creator = NULL;
    OTF2_Reader_GetCreator(a->reader, &creator);
    if (creator && *creator)
        tr_metadata_add(&trace->metadata, "creator", creator, false);
    bool is_ours = creator && g_str_has_prefix(creator, "treering");
    bool is_scorep = creator && g_str_has_prefix(creator, "Score-P");
    a->playing.stops_at_limit = trace->merges_polls = is_ours;
    /* EZTrace does not name itself. */
    trace->clocks = is_ours || is_scorep ? TR_CLOCKS_SYNCHRONISED
                    : g_hash_table_contains(trace->region_index, "EZTrace finalize")
                        ? TR_CLOCKS_SEPARATE
                        : TR_CLOCKS_UNKNOWN;
    trace->has_messages = true;
}

static bool open_otf2(tr_trace *trace, const GPtrArray *files, GError **error)
{
    tr_otf2_keep_quiet();
    const char *path = files->pdata[0];
    if (!g_str_has_suffix(path, ".otf2"))
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: an archive's anchor has to be unpacked, and named *.otf2", path);
    g_autoptr(tr_stream) anchor = tr_stream_open(path, NULL, error);
    if (!anchor)
        return false;
    archive *a = trace->reader = g_new(archive, 1);
    *a = (archive){
        .reader = is_anchor(tr_stream_head(anchor)) ? OTF2_Reader_Open(path) : NULL,
        .callbacks = tr_otf2_new_callbacks(),
        .stem = g_strndup(path, strlen(path) - strlen(".otf2")),
        .playing = {trace, &a->defs, .stack = g_array_new(false, false, sizeof(uint32_t))}};
    trace->play = play;
    trace->close = close_archive;
    if (!a->reader || OTF2_Reader_SetSerialCollectiveCallbacks(a->reader) != OTF2_SUCCESS)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: the anchor is cut off, damaged, or too new for libotf2 " OTF2_VERSION,
                       path);
    OTF2_Reader_GetChunkSize(a->reader, &a->chunk_bytes, &(uint64_t){0});
    g_autofree char *definitions = g_strconcat(a->stem, ".def", NULL);
    if (!tr_otf2_read_ending(definitions, 0).is_whole ||
        tr_otf2_read_defs(&a->defs, a->reader, trace) != OTF2_SUCCESS)
        return tr_fail(error, TR_ERROR_INPUT, "%s: the definitions are missing, cut off or damaged",
                       definitions);
    if (trace->ticks_per_s == 0)
        return tr_fail(error, TR_ERROR_INPUT, "%s: the clock's resolution is not given",
                       definitions);
    describe(trace, a);
    OTF2_FileSubstrate substrate = OTF2_SUBSTRATE_UNDEFINED;
    OTF2_Reader_GetFileSubstrate(a->reader, &substrate);
    a->needs_definitions =
        trace->clocks == TR_CLOCKS_SYNCHRONISED && substrate == OTF2_SUBSTRATE_POSIX;
    return (OTF2_Reader_OpenDefFiles(a->reader) == OTF2_SUCCESS &&
            OTF2_Reader_OpenEvtFiles(a->reader) == OTF2_SUCCESS) ||
           tr_fail(error, TR_ERROR_INPUT, "%s: the files of the events cannot be opened", a->stem);
}
#else
static bool open_otf2(tr_trace *trace, const GPtrArray *files G_GNUC_UNUSED, GError **error)
{
    return tr_fail(error, TR_ERROR_INPUT, "%s: this treering was built without libotf2",
                   trace->path);
}
#endif

static bool sniff_otf2(const char *path, tr_str head)
{
    return tr_path_has_extension(path, ".otf2") || is_anchor(head);
}

const tr_reader tr_reader_otf2 = {.name = "otf2", .sniff = sniff_otf2, .open_trace = open_otf2};
