/* The two versions that are measured side by side: two commands, or two commits. */
#pragma once

#include "cli/benchmarks.h"
#include "data/history/comparison.h"
#include "measure/trial.h"

typedef struct {
    char *name;
    char *folder;                  /* to run in; absolute */
    GPtrArray *benchmarks, *cases; /* the other version has the same cases, in the same order */
    tr_lab *lab;
} cli_version;

typedef struct {
    cli_version sides[TR_SIDES];
    char *here;        /* the folder that was current */
    char *scratch;     /* in the cache, which all nodes of a cluster see */
    bool keeps_logs;   /* since a message names one */
    GArray *worktrees; /* empty for two commands */
} cli_versions;

typedef struct {
    const char *commands[TR_SIDES]; /* or else: */
    const char *reference, *build;
    char *const *command; /* ends in NULL; empty for a campaign */
    const char *records;  /* the folder to keep them in, or NULL */
    const cli_measuring *measuring;
} cli_version_request;

/** Checks out and builds what it has to. Clear `versions` afterwards, even if this fails. */
bool cli_prepare_versions(cli_versions *versions, const cli_version_request *request,
                          tr_notes *notes, GError **error);
void cli_versions_clear(cli_versions *versions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_versions, cli_versions_clear)

/** Makes `folder` the current one. */
bool cli_enter(const char *folder, GError **error);

/** Fails with how `what` ended, and the last line of its `log`. */
bool cli_fail_with_log(const char *what, const tr_outcome *outcome, const char *log,
                       GError **error);
