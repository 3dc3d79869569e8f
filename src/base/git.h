/* Asking the git program, which has the user's credentials and settings. */
#pragma once

#include "base/command.h"

/** tr_git(error, "rev-parse", "HEAD"): what git prints, as a new text; NULL if it fails. */
#define tr_git(error, ...) tr_ask_program((const char *[]){"git", __VA_ARGS__, NULL}, error)

/** A commit's place in its history. */
typedef struct {
    double committed; /* Unix time; NaN if it is not known */
    double depth; /* the commits that it descends from, and itself; NaN in a shallow clone too */
} tr_lineage;

/** The full name, as a new text, of a commit in the repository of `folder`; NULL if there is none.
 */
char *tr_git_resolve(const char *folder, const char *name);

tr_lineage tr_git_lineage(const char *folder, const char *commit);

/** A new list of hashes, which ends in NULL; NULL if the commit is not known. */
char **tr_git_parents(const char *folder, const char *commit);

/** True if tracked files have changed. Untracked ones, such as results, are no change. */
bool tr_git_is_dirty(const char *folder);
