/* Counting under Valgrind's callgrind. */
#pragma once

#include "base/error.h"

/** Becomes Valgrind, which leaves its files in `folder`. Returns only if that cannot start. */
void tr_become_callgrind(const char *folder, char *const *program);

/** Adds the counts in one of those files to `functions`, as from tr_function_counts_new. */
bool tr_read_callgrind_counts(const char *path, GHashTable *functions, GError **error);
