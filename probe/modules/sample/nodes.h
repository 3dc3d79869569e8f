/* The sampler's tree: the addresses of stacks, with scopes among them.
 *
 * A scope is something whose start and end are seen, so its time is exact: a region, a wrapped
 * call, a parallel region, a thread. It hangs below the stack that opened it. Below it hang whole
 * stacks again, from their entry point on; the reader removes what they share with the opener. */
#pragma once

#include "modules/sample/events.h"
#include "modules/sample/unwind.h"

typedef enum {
    SAMPLE_UNFINISHED,
    SAMPLE_FRAME,
    SAMPLE_LOST, /* stands for callers that were not found */
    /* The scopes: */
    SAMPLE_THREAD,
    SAMPLE_REGION,
    SAMPLE_CALL,   /* of MPI or I/O */
    SAMPLE_WAIT,   /* a call that sleeps, or waits for a thread or a process */
    SAMPLE_TEAM,   /* a parallel region, in the thread that opens it */
    SAMPLE_WORKER, /* the same in another thread, which stays in it until it joins the next */
} sample_kind;

typedef struct {
    uint64_t bytes;
    probe_work work;
} sample_sums;

typedef struct sample_scope sample_scope;

/** Only its own thread changes a node. */
typedef struct sample_node {
    struct sample_node *parent, *next;
    const void *key; /* a frame's sample_code, or the name of a region or a call */
    sample_scope *scope;
    uint64_t running_ns, absent_ns; /* of the node itself; the second is time off the core */
    uint64_t counts[SAMPLE_COUNTERS];
    uint16_t thread;
    _Atomic uint8_t kind;
} sample_node;

struct sample_scope {
    sample_node *node;
    sample_scope *outer; /* while it is open */
    const void *token;   /* by which it is closed */

    /* Its own time that no sample has claimed yet. */
    uint64_t running_ns, preempted_ns, blocked_ns;
    sample_node *last_sample;
    sample_node *last_place; /* of a sample, or from where a scope was opened */

    const sample_node *end; /* the stack that ended a region, or a thread's creator's at its end */
    uint64_t calls;
    sample_sums sums;
    sample_sums seen; /* those of the core's path, when they were last added */
};

/** Also forgets all nodes. */
void sample_nodes_start(void);

/** Adds the node if it is new. NULL if there is no room. `parent` may be NULL. */
sample_node *sample_child(sample_node *parent, int thread, sample_kind kind, const void *key);

/** The node of the stack's innermost frame below `top`; without room, that of a caller. */
sample_node *sample_add_stack(sample_node *top, const sample_stack *stack);

/** Gives a sample the time that its scope has not handed out yet. */
void sample_claim(sample_scope *scope, sample_node *sample);

/** True if there is any scope but the threads' own. */
bool sample_nodes_have_opened(void);

/** Hands out what is left, and prints all nodes. */
void sample_nodes_write(void);

/** Prints the nodes that it has not printed yet, with their images. The last time it also prints
 *  where the scopes have ended. */
void sample_nodes_write_names(bool is_last);

/** The node's id in the file, from 1, and back. 0 stands for NULL. */
uint32_t sample_node_id(const sample_node *node);
sample_node *sample_node_of(uint32_t id);

static inline bool sample_is_call(const sample_scope *scope)
{
    return scope->node->kind == SAMPLE_CALL || scope->node->kind == SAMPLE_WAIT;
}
