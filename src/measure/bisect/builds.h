/* The commits of a bisection, each checked out and built once. They are in a folder of the cache,
 * which lasts until the bisection is over, so that the same command finds them again. */
#pragma once

#include "measure/lab.h"

typedef struct {
    char *tree;      /* its work tree */
    char *directory; /* the current folder's counterpart in there */
    char *failure;   /* why it cannot be used: "the build exited with 2"; or NULL */
    char *log;
} tr_build;

typedef struct {
    char *folder;
    char *top, *prefix;  /* the user's work tree, and the current folder's path in it */
    const char *command; /* for the shell; NULL if there is nothing to build */
    GHashTable *built;   /* of tr_build, by commit */
    tr_lab *lock;
    tr_notes *notes;
} tr_builds;

/** `identity` tells this bisection from the others that start in the current folder. A job shares
 * the folder with the process that submitted it; any other process is refused. */
tr_builds *tr_builds_open(const char *identity, const char *command, bool is_job, tr_notes *notes,
                          GError **error);
void tr_builds_close(tr_builds *builds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_builds, tr_builds_close)

/** Builds the commit unless that has been done. It is no error if the build fails, but it is one
 * to be interrupted. */
const tr_build *tr_build_commit(tr_builds *builds, const char *commit, GError **error);

/** Whether the commit's build has come to an end, in this process or in an earlier one. */
bool tr_is_built(const tr_builds *builds, const char *commit);

/** Removes the work trees, and unless it `keeps_logs` the whole folder. Either way, the next
 * bisection starts afresh. */
void tr_builds_remove(tr_builds *builds, bool keeps_logs);
