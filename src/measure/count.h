/* Counting the instructions of a run under Valgrind's callgrind, function by function. */
#pragma once

#include "data/profile/study.h"

/** Fails if there is no valgrind on the PATH. */
bool tr_check_counter(GError **error);

/** Adds the words that go before a program, so that each of its processes leaves its counts in the
 * existing `folder`. */
void tr_add_counter(GStrvBuilder *words, const char *folder);

/** A new study of one run, with a flat list of functions and their instructions in all processes,
 * which add up to `*total`. MPI and the OpenMP runtime are left out, since they spin as they wait.
 */
tr_study *tr_collect_counts(const char *folder, double *total, GError **error);
