/* An open trace: its ranks, tracks and regions, and a way to play the events of one track.
 *
 * A track is what OTF2 calls a location: a thread, a GPU stream, a Charm++ processor. The events
 * stay in their files where the format allows it, and can be played any number of times. */
#pragma once

#include "base/index.h"
#include "data/profile/meta.h"
#include "data/profile/tree.h"

/** Time on the trace's own clock. Sums of integers do not depend on their order. */
typedef int64_t tr_ticks;

/** No time is further from 0, so that a difference of two cannot overflow. */
#define TR_FARTHEST_TICK ((tr_ticks)1 << 61)

#define TR_NO_REGION UINT32_MAX
#define TR_NO_RANK UINT32_MAX

/** The region in which a tracer writes its buffer out. Score-P's profiles have the same name. */
#define TR_FLUSH_REGION "TRACE BUFFER FLUSH"

typedef enum {
    TR_REGION_WORK,
    TR_REGION_MPI,
    TR_REGION_IDLE, /* a scheduler without work, threads at a barrier, or a wait for a GPU */
    TR_REGION_COMMUNICATION, /* a kernel of NCCL or the like */
    TR_REGION_COPY,          /* a GPU copies or sets memory */
} tr_region_kind;

typedef struct {
    const char *name;
    tr_region_kind kind;
    bool is_label; /* on a GPU's stream it names a group of kernels, and is no work of its own */
} tr_trace_region;

/** The call with which a thread gave a GPU a kernel or a copy. */
typedef struct {
    tr_ticks lead;   /* from the start of the call to that of the kernel */
    uint32_t thread; /* of the same rank */
} tr_launch;

typedef struct {
    uint32_t rank;    /* an index into the trace's ranks */
    uint32_t thread;  /* from 0 within the rank; thread 0 is the main one */
    const char *name; /* the file's name for it, which may be "" */
    uint32_t device;  /* the number of a stream's GPU */
    bool is_device;
    bool is_marker; /* it only shows how long the recording lasted */
    uint64_t key;   /* how the reader finds it */
} tr_track_info;

typedef enum {
    TR_CLOCKS_UNKNOWN,
    TR_CLOCKS_SYNCHRONISED, /* by the tool that recorded them */
    TR_CLOCKS_SEPARATE,     /* each rank counts from a zero of its own */
} tr_clock_origin;

typedef struct tr_player tr_player;

typedef struct tr_trace {
    char *path;
    const char *format;
    double ticks_per_s;
    GArray *ranks;       /* of int64_t: the job's number for each, ascending */
    GArray *tracks;      /* of tr_track_info, by rank and then by thread */
    GArray *regions;     /* of tr_trace_region, each name once */
    GArray *launches;    /* of tr_launch */
    GPtrArray *counters; /* the names of those that accumulate, such as PAPI's */
    tr_metadata metadata;
    tr_notes *notes; /* what the reader left out or assumed */

    tr_clock_origin clocks;
    bool has_messages;      /* the format records them, though there may be none */
    bool is_message_driven; /* Charm++: receives name the sends, and only regions are work */
    bool merges_polls;      /* one MPI_Test may stand for a loop of them */
    bool guesses_ranks;     /* some file does not say which rank it is */
    bool accepts_cuts;      /* a file that is cut off gives what it has, and no error */
    bool ends_early;        /* a survey has found tracks that end before the program did */

    /* The call paths that have been played so far. */
    tr_tree *paths;
    tr_index path_index; /* (parent, region) to node */

    void *reader;
    bool (*play)(void *reader, const tr_track_info *track, tr_player *player, GError **error);
    void (*close)(void *reader);

    GStringChunk *strings;
    GHashTable *region_index;
} tr_trace;

tr_trace *tr_trace_new(const char *path, const char *format, bool accepts_cuts);
/** Frees the reader with its files and events. The names stay, but nothing can be played. */
void tr_trace_close(tr_trace *trace);

void tr_trace_free(tr_trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_trace, tr_trace_free)

/** The region of this name, added if it is new. Work becomes what its name shows it to be: a
 *  call of MPI, a wait for a GPU, or a GPU's communication or copy. */
uint32_t tr_trace_add_region(tr_trace *trace, const char *name, tr_region_kind kind);

/** TR_NO_REGION if there is none of this name. */
uint32_t tr_trace_find_region(const tr_trace *trace, const char *name);

/** The innermost region of a call path. */
static inline uint32_t tr_trace_region_of(const tr_trace *trace, tr_node path)
{
    return tr_trace_find_region(trace, trace->paths->name[path]);
}

/** Adds a track to the rank that the job numbers `rank`, copying its name. Tracks come in the order
 *  of their ranks, the main thread first. */
void tr_trace_add_track(tr_trace *trace, int64_t rank, tr_track_info track);

/** The call path of `region` below `parent`, added if it is new; TR_NO_NODE past the limits. */
tr_node tr_trace_path(tr_trace *trace, tr_node parent, uint32_t region, GError **error);

/** "3" for the only track of a rank, and otherwise "3 HIP[0:0]" or "3.1". A new string. */
char *tr_track_label(const tr_trace *trace, size_t track);

/** "4–7", or "4" if the two are one rank. A new string. */
char *tr_ranks_label(const tr_trace *trace, uint32_t first, uint32_t last);

/** "work", "mpi", "idle", "communication" or "copy". */
const char *tr_region_kind_name(tr_region_kind kind);

#define TR_NO_MESSAGES "messages are read only from OTF2 and Projections traces"

/** Fails if the format has no messages. */
bool tr_require_messages(const tr_trace *trace, GError **error);

static inline const tr_track_info *tr_trace_track(const tr_trace *trace, size_t track)
{
    return &g_array_index(trace->tracks, tr_track_info, track);
}

static inline const tr_trace_region *tr_trace_region_at(const tr_trace *trace, uint32_t region)
{
    return &g_array_index(trace->regions, tr_trace_region, region);
}

/** Whether a GPU is busy while one of its streams is in this region. */
static inline bool tr_occupies_gpu(const tr_trace_region *region)
{
    return !region->is_label && region->kind != TR_REGION_IDLE;
}

/** The number by which users know a rank. */
static inline int64_t tr_trace_rank(const tr_trace *trace, uint32_t rank)
{
    return g_array_index(trace->ranks, int64_t, rank);
}
