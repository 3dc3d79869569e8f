/* The two versions that are measured side by side: two commands, or a commit and the user's files.
 */
#pragma once

#include "data/history/comparison.h"
#include "measure/lab.h"

/** Of one length, since even the length of a path can move a program's stack, and its time. */
extern const char *const TR_SIDE_WORDS[TR_SIDES];

typedef struct {
    char *name;
    GPtrArray *benchmarks, *cases; /* the other version has the same cases, in the same order */
    tr_lab *lab;
} tr_code_version;

typedef struct {
    tr_code_version sides[TR_SIDES];
    GPtrArray *gone;    /* the titles of the cases that only the old version's campaign has */
    char *scratch;      /* in the cache, which all nodes of a cluster see */
    bool keeps_logs;    /* since a message names one */
    GArray *worktrees;  /* empty for two commands */
    char *top;          /* of the user's work tree; NULL for two commands */
    char *failed_build; /* how the new version's build ended; NULL unless it failed */
} tr_two_versions;

/** Two versions with labs, whose benchmarks, cases and names the caller is to give. `records` is
 * the folder to keep those in, or NULL. */
tr_two_versions *tr_two_versions_new(const char *records, tr_notes *notes, GError **error);
void tr_two_versions_free(tr_two_versions *versions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_two_versions, tr_two_versions_free)

/** Gives `reference` and the user's files a work tree each, moves the benchmarks there, and names
 * the versions. */
bool tr_check_out_versions(tr_two_versions *versions, const char *reference, tr_notes *notes,
                           GError **error);

/** Runs a shell command in each of those work trees. It is an error if the old version does not
 * build, since the fault may then be in the command. For the new one, it sets `failed_build`. */
bool tr_build_versions(tr_two_versions *versions, const char *command, tr_notes *notes,
                       GError **error);

/** The old version's copy of one of the user's files, as a new text; NULL if it has none. */
char *tr_old_version_of(const tr_two_versions *versions, const char *path);

/** Remembers those of `old_cases` that are not among the cases to be measured. */
void tr_find_gone_cases(tr_two_versions *versions, const GPtrArray *old_cases);

/** What a case is called in a comparison. */
const char *tr_case_title(const tr_case *c);
