/* Counting the instructions of a run, function by function: with the processor's counter where that
 * can be trusted, and otherwise under Valgrind.
 *
 * `treering --counted FOLDER COUNTER serial|mpi PROGRAM...` stands in front of each rank, and
 * leaves its counts in a folder of its own below FOLDER. */
#pragma once

#include "data/profile/study.h"

#define TR_COUNTED_OPTION "--counted"

/** Names a counter in place of the choice, and passes the choice on to Slurm's jobs. */
#define TR_COUNTER_VARIABLE "TREERING_COUNTER"

/** The name of the counter to use on this machine: "hardware" or "valgrind". It sets
 *  TR_COUNTER_VARIABLE, so no other thread may run. */
const char *tr_choose_counter(GError **error);

/** True if a program's count is the same in every run, down to its functions. */
bool tr_counter_is_exact(const char *counter);

/** A new array of the words that go before a rank's program. */
char **tr_counter_words(const char *folder, const char *counter, bool uses_mpi, GError **error);

/** Has the launchers that a script finds on `path` put those words before their ranks. Returns the
 *  new PATH, which starts with `folder`. `script` is its text. */
char *tr_divert_launchers(const char *folder, char *const *counter_words, const char *script,
                          const char *path, GError **error);

/** `treering --counted ...`, with the words after that option. Returns the exit status. */
int tr_counted_main(char **words);

/** A new study of one run, with a flat list of functions and their instructions in all processes,
 *  which add up to `*total`. Fails if fewer than `ranks` were counted. */
tr_study *tr_collect_counts(const char *folder, const char *counter, int ranks, double *total,
                            GError **error);
