/* One thread's regions, as Enter and Leave records.
 *
 * A scope is something whose start and end were recorded: a call, a region, a part of OpenMP. The
 * time between two such events is a gap, and samples say in which functions that was spent:
 *
 * - The samples in a gap share it, and each gets the time that is nearest to it.
 * - A gap without one is like the last gap of its kind that had just one. Gaps are of one kind if
 *   they lie between the same two call paths, and are about as long. So functions that are much
 *   shorter than the sampling period get their time too.
 * - If there was none yet, it stays with the innermost function that both events were in. */
#pragma once

#include "base/index.h"
#include "formats/trace/probe/regions.h"

typedef enum {
    TR_SCOPE_THREAD, /* the outermost */
    TR_SCOPE_REGION,
    TR_SCOPE_CALL,
    TR_SCOPE_FORK,     /* in the thread that opens a parallel region */
    TR_SCOPE_BORROWED, /* that thread's regions, in a worker */
    TR_SCOPE_TEAM,
    TR_SCOPE_WAIT,
    TR_SCOPE_TASK,
} tr_scope_kind;

typedef struct {
    tr_scope_kind kind;
    uint64_t id;              /* by which it is ended */
    tr_node caller;           /* the call path that opens it */
    tr_node inside;           /* the one that the samples in it continue */
    OTF2_CommRef team;        /* of TR_SCOPE_TEAM */
    bool is_over;             /* it ends as soon as it is the innermost */
    guint outer_depth, depth; /* of the thread's regions without its own, and with them */
} tr_scope;

typedef struct {
    tr_location_writer *out;
    tr_region_table *regions;
    GArray *scopes;
    GArray *open;  /* of OTF2_RegionRef: those that the thread is in */
    GArray *nodes; /* of tr_node, for each of those */
    GArray *path;  /* room to work in */

    /* The gap that has begun. */
    uint64_t gap_ns, sample_ns;
    tr_node gap_start, sample;
    uint32_t samples;

    tr_index gap_kinds;
    GArray *gap_samples; /* of tr_node, by kind */
} tr_stack;

void tr_stack_init(tr_stack *stack, tr_location_writer *out, tr_region_table *regions,
                   uint64_t start_ns);
void tr_stack_clear(tr_stack *stack);

static inline tr_scope *tr_stack_scope(const tr_stack *stack, guint place)
{
    return &g_array_index(stack->scopes, tr_scope, place);
}

static inline tr_scope *tr_stack_innermost(const tr_stack *stack)
{
    return tr_stack_scope(stack, stack->scopes->len - 1);
}

void tr_stack_sample(tr_stack *stack, uint64_t time_ns, tr_node node);

/** Ends the gap at an event that has happened in `node`, and starts the next. */
void tr_stack_arrive(tr_stack *stack, uint64_t time_ns, tr_node node);

/** Arrives at the scope's caller, and then enters its `count` regions. */
void tr_stack_open(tr_stack *stack, uint64_t time_ns, tr_scope scope, const OTF2_RegionRef *regions,
                   size_t count);

/** Ends the scope at `place`, and all inside it. With 0, the thread is in no region afterwards. */
void tr_stack_close(tr_stack *stack, uint64_t time_ns, guint place);
