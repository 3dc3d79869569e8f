/* What has been measured for an assessment, before any of it is scored. Tools' output, records and
 * options each fill in what they know. A number that is not known is NaN, and a text NULL. */
#pragma once

#include "base/error.h"
#include "base/tally.h"
#include "data/assess/hardware.h"

typedef enum {
    TR_TOPIC_CORE,
    TR_TOPIC_INTRA_NODE,
    TR_TOPIC_INTER_NODE,
    TR_TOPIC_GPU,
    TR_TOPIC_IO,
    TR_TOPICS
} tr_topic;

extern const char *const TR_TOPIC_KEYS[TR_TOPICS]; /* "core", "intra_node", ... */

/** What a region or a run got done. The rates are of all its cores together. */
typedef struct {
    const char *name;
    double seconds, cores, flops_per_s, bytes_per_s;
    unsigned precisions; /* a reader's bits for those that the operations include; not stored */
    double half_bytes_per_s[2]; /* a reader's, while the halves of the traffic come apart; not
                                   stored */
} tr_work;

#define TR_WHOLE_RUN_WORK "(whole run)"

/** Adds the operations of `others` if `work` has none, and likewise the bytes. Both are arrays of
 *  tr_work. Returns whether it added any. */
bool tr_complete_work(GArray *work, const GArray *others);

/** One run of a sweep. */
typedef struct {
    double nodes, cores, size, seconds;
    double load_balance, communication; /* POP's efficiencies */
} tr_timing;

static inline tr_timing tr_timing_unknown(void)
{
    return (tr_timing){1, NAN, NAN, NAN, NAN, NAN};
}

typedef struct {
    const char *source;   /* the file or tool that the numbers are from */
    const char *obstacle; /* why an attempt to measure it failed */
    const char *records;  /* a path for other commands to look at */
    tr_notes *warnings;
} tr_provenance;

/** What tells one program from another. */
typedef struct {
    const char *typed;    /* the command of `assess`, as a shell would take it */
    const char *recorded; /* a record's command, with its launcher and its parameters' values */
    const char *sha256;   /* of the executable */
    const char *build;    /* a hash of its scripts and own libraries too */
} tr_program_id;

typedef struct tr_evidence {
    tr_program_id program;
    double green, amber; /* the thresholds */
    double busy;         /* the share of the node that others took before the runs */
    tr_hardware hardware;
    tr_provenance of[TR_TOPICS];
    struct {
        GArray *work;       /* of tr_work; no time is in two of them */
        double run_seconds; /* of the run that they are parts of */
        /* By sampling: the shares of the hot loops' instructions, and the vectors' usual width,
         * which is not known for SVE. */
        double scalar_share, vector_share, memory_share, vector_bits;
    } core;
    struct {
        GArray *timings;
        double serial_seconds, memory_bytes;
    } intra;
    struct {
        GArray *timings;
        double cost_exponent; /* the work grows as the size to this power */
    } inter;
    struct {
        double operations; /* weighted as single-precision ones */
        double seconds, devices, peak_flops;
        double utilisation, used_bytes, memory_bytes; /* of the busiest device */
    } gpu;
    struct {
        double ranks, seconds;
        double mean_seconds, metadata_seconds; /* per rank: reading and writing; the rest */
        double slowest_seconds;                /* of one rank, with its metadata */
        double summed_seconds;                 /* over all ranks and all of Darshan's modules */
    } io;
    GStringChunk *strings;
} tr_evidence;

tr_evidence *tr_evidence_new(void);
void tr_evidence_free(tr_evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_evidence, tr_evidence_free)

/** A copy of `text`, which may be NULL, without any secret. It lives as long as the evidence. */
const char *tr_evidence_keep(tr_evidence *evidence, const char *text);

/** False if anything that both tell shows that `id` is another program or build. */
bool tr_evidence_is_of(const tr_evidence *evidence, tr_program_id id);

/** Fails if that is so, since one program's times would be shown under another's name. Otherwise
 *  the evidence takes from `id` what it lacks. `source` is where `id` is from. */
bool tr_evidence_admit(tr_evidence *evidence, tr_program_id id, const char *source, GError **error);

/** Adds to the topic's sources. */
void tr_evidence_credit(tr_evidence *evidence, tr_topic topic, const char *source);

/** Shares out runs (of tr_timing) between the two sweeps. Those on one node make the intra-node
 *  sweep if their cores differ; the fullest of them and the others make the inter-node sweep.
 *  Fails if they make neither. */
bool tr_evidence_add_timings(tr_evidence *evidence, const GArray *timings, const char *source,
                             GError **error);

typedef struct {
    tr_tally utilisation, used_bytes, memory_bytes;
} tr_gpu_samples;

/** Returns the busiest of the devices, or NULL if none has a utilisation. Its figures replace those
 *  of a less busy one. */
const tr_gpu_samples *tr_evidence_add_gpus(tr_evidence *evidence, const tr_gpu_samples *devices,
                                           size_t count, const char *source);

/** Each number of the evidence, under the keys that it is stored by. */
typedef struct {
    const char *section, *key;
    size_t offset;
} tr_evidence_number;

extern const tr_evidence_number TR_EVIDENCE_NUMBERS[]; /* up to one without a key */

static inline double *tr_evidence_at(const tr_evidence *evidence, const tr_evidence_number *number)
{
    return G_STRUCT_MEMBER_P(evidence, number->offset);
}
