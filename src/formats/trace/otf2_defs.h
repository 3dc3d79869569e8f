/* The global definitions of an OTF2 archive, resolved into what playing its events needs. */
#pragma once

#include <otf2/otf2.h>

#include "data/trace/trace.h"

/** Definitions of one kind. Their ids are sparse, and they refer to each other in any order. */
typedef struct {
    tr_index index;
    GArray *items;
} tr_otf2_table;

/** The item with this id, or NULL. */
static inline void *tr_otf2_find(const tr_otf2_table *table, uint64_t id, size_t size)
{
    uint32_t number = tr_index_find(&table->index, id);
    return number == TR_NOT_INDEXED ? NULL : table->items->data + number * size;
}

#define TR_OTF2_FIND(table, type, id) ((type *)tr_otf2_find(table, id, sizeof(type)))

typedef struct {
    OTF2_StringRef name;
    tr_region_kind kind;
    uint32_t region; /* the trace's */
} tr_otf2_region;

typedef struct {
    OTF2_GroupType type;
    OTF2_Paradigm paradigm;
    bool is_global; /* events give ranks in the world, not in the group */
    uint32_t count;
    uint64_t *members; /* once resolved, those of a communicator are the trace's ranks */
    tr_index places;   /* of the ranks in `members`; filled when first needed */
} tr_otf2_group;

typedef struct {
    OTF2_GroupRef group_ids[2];
    tr_otf2_group *groups[2]; /* an intercommunicator has both; NULL if undefined */
} tr_otf2_comm;

typedef struct {
    OTF2_RegionRef region;
    OTF2_CallingContextRef parent;
} tr_otf2_context;

typedef struct {
    OTF2_MetricRef like; /* of an instance: its class */
    bool is_synchronous;
    uint8_t count;
    uint32_t *counters; /* for each member: the trace's counter, or TR_NOT_INDEXED */
} tr_otf2_metric;

typedef struct {
    OTF2_TimeStamp origin;
    tr_otf2_table regions, groups, comms, contexts, metrics;
    tr_otf2_table windows; /* of OTF2_CommRef: each one's communicator */
    GArray *scales;        /* of double: what each counter's values are multiplied by */
} tr_otf2_defs;

/** Reads the definitions, and gives `trace` its tracks, whose keys are location ids. Returns
 *  libotf2's status. `defs` has to be cleared either way. */
OTF2_ErrorCode tr_otf2_read_defs(tr_otf2_defs *defs, OTF2_Reader *reader, tr_trace *trace);
void tr_otf2_defs_clear(tr_otf2_defs *defs);

/** The place of the trace's `rank` in a communicator's group, or TR_NOT_INDEXED. */
uint32_t tr_otf2_place(tr_otf2_group *group, uint32_t rank);
