/* A node, and the ceilings that bound what a program can do on it. A plain value; its texts are
 * interned, and a number that is not known is NaN. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TR_SCALAR "scalar" /* the peak that the core score is a share of */
#define TR_MEMORY "memory"

enum { TR_CACHE_LEVELS = 3, TR_MAX_CEILINGS = 16 };

/** Rates are in FLOP/s, or in bytes per second. */
typedef struct {
    const char *name;
    bool is_bandwidth;
    double one_core, all_cores;
    double one_core_bytes, all_cores_bytes; /* the working sets of a bandwidth */
} tr_ceiling;

typedef struct {
    const char *host, *cpu, *gpus; /* may be NULL */
    double packages, numa_nodes, cores, hardware_threads;
    double usable_cores; /* those that `all_cores` is for; fewer within a batch job's share */
    double memory_bytes;
    double cache_bytes[TR_CACHE_LEVELS]; /* of one cache of each level */
    double all_caches_bytes;             /* of the last level together */
    double
        busy; /* the share of the usable cores that others took when the ceilings were measured */
    size_t count;
    tr_ceiling ceilings[TR_MAX_CEILINGS];
} tr_hardware;

tr_hardware tr_hardware_unknown(void);

/** Each number of a node, under the key that it is stored by. */
typedef struct {
    const char *key;
    size_t offset;
} tr_member;

extern const tr_member TR_HARDWARE_NUMBERS[]; /* up to one without a key */

/** The ceiling of this name, added without values if it is new. NULL if there is no room. */
tr_ceiling *tr_hardware_ceiling(tr_hardware *hardware, const char *name, bool is_bandwidth);

/** NULL if there is none. */
const tr_ceiling *tr_hardware_find(const tr_hardware *hardware, const char *name);

/** Takes all that `from` knows. Of two measurements of a ceiling, the better one counts. */
void tr_hardware_merge(tr_hardware *hardware, const tr_hardware *from);

/** Takes only what `hardware` does not know yet. */
void tr_hardware_complete(tr_hardware *hardware, const tr_hardware *from);

/** The rate on `cores` cores: each adds what one gets alone, until the node's is reached, and
 *  further nodes add theirs. NaN for a NULL ceiling. */
double tr_ceiling_on(const tr_hardware *hardware, const tr_ceiling *ceiling, double cores);

/** Above this share, other work spoils a measurement. */
#define TR_BUSY_LIMIT 0.1
