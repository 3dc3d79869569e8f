/* The processes that share a trace's ranks out among themselves. A NULL team is one process.
 *
 * Each process takes consecutive ranks, and every summary is integers or a list. So the merged
 * summary is the one that a single process would have made, whatever the size of the team. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef enum { TR_TEAM_SUM, TR_TEAM_MAX } tr_team_operation;

/** All processes make the same calls in the same order, and all get the result. */
typedef struct {
    size_t self, size;
    void (*reduce)(int64_t *values, size_t count, tr_team_operation operation);
    void (*gather)(GArray *items); /* becomes the items of all, in the order of the processes */
    /** Sends each process its array of int64_t, or nothing for NULL, and fills `inbox` with what
     *  comes. False if no process has sent anything. */
    bool (*exchange)(GArray *const *bags, GArray *inbox);
} tr_team;

static inline size_t tr_team_size(const tr_team *team)
{
    return team ? team->size : 1;
}

/** The process that takes number `place` of `count` ranks. */
static inline size_t tr_team_owner(const tr_team *team, size_t place, size_t count)
{
    return team ? place * team->size / count : 0;
}

static inline void tr_team_reduce(const tr_team *team, void *integers, size_t bytes,
                                  tr_team_operation operation)
{
    if (team)
        team->reduce(integers, bytes / sizeof(int64_t), operation);
}

static inline void tr_team_gather(const tr_team *team, GArray *items)
{
    if (team)
        team->gather(items);
}

/** Fails on all processes if any has an error of its `own`, with the message of the first such. */
bool tr_team_agree(const tr_team *team, const GError *own, GError **error);
