/* The sources that a developer has written but not yet added to git. */
#pragma once

#include "base/error.h"

/** Copies the text files that git neither tracks nor ignores from the work tree `source` to
 * `target`, and counts them in `*copied`. What a build has left stays behind, since it might pass
 * for up to date. Notes name both kinds. */
bool tr_copy_untracked(const char *source, const char *target, size_t *copied, tr_notes *notes,
                       GError **error);
