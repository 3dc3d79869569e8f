/* From one process's tree of addresses to call paths of names, in a tree that all processes share.
 *
 * - A function that calls itself is one region, and so is one that a compiler has split.
 * - What a thread passes on its way to `main` or to its own function is left out.
 * - What a function of the C, C++ or Fortran library does inside counts for that function.
 * - Time inside an OpenMP runtime is waiting, and inside MPI it belongs to the function called.
 * - A thread hangs below the innermost function that its creator was in at its start and its end.
 * - A region hangs below the innermost function that both begins and ends it. It is one
 *   with a function of its own name next to it. */
#pragma once

#include "data/profile/tree.h"
#include "formats/profile/sampled/places.h"

typedef enum {
    TR_SAMPLED_TIME,
    TR_SAMPLED_CALLS,
    TR_SAMPLED_BYTES,
    TR_SAMPLED_FLOPS,
    TR_SAMPLED_TRAFFIC,
    TR_SAMPLED_FIRST_COUNTER,
    TR_SAMPLED_METRICS = TR_SAMPLED_FIRST_COUNTER + TR_SAMPLE_COUNTERS
} tr_sampled_metric;

/** An exclusive value. */
typedef struct {
    tr_node node;
    uint16_t thread, metric;
    double value;
} tr_sampled_value;

/** CPU time at one address. */
typedef struct {
    uint32_t place;
    tr_node stack; /* whose last function the time counts for */
    float seconds;
} tr_sampled_spot;

typedef struct {
    tr_places *places;
    tr_tree *tree;
    tr_tree *stacks;     /* the same call paths with only their functions */
    GHashTable *regions; /* the nodes of `tree` that are the program's own regions */
} tr_paths;

tr_paths tr_paths_new(void);
void tr_paths_clear(tr_paths *paths);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_paths, tr_paths_clear)

/** What a trace needs of a raw node. */
typedef struct {
    tr_node caller; /* the function that the thread is in, or that makes the call */
    tr_node node;   /* the same, or below it the call, the region or the kind of waiting */
    bool is_idle;   /* the thread is inside OpenMP's runtime, and has nothing to do */
} tr_sampled_site;

/** A new array, with an entry for each of the section's nodes. */
tr_sampled_site *tr_paths_locate(tr_paths *paths, const tr_sample_section *section, GError **error);

/** Appends the process's values and spots, in no order and with repeats. */
bool tr_paths_add(tr_paths *paths, const tr_sample_section *section, GArray *values, GArray *spots,
                  GError **error);
