/* What treering knows of the command lines of mpirun, mpiexec, srun and their like. */
#pragma once

#include "measure/command_files.h"

/** Open MPI, up to version 4 and from 5 on, puts the words in these before each rank. */
static const char *const TR_AGENT_VARIABLES[] = {"OMPI_MCA_orte_fork_agent",
                                                 "PRTE_MCA_odls_base_exec_agent", NULL};

/** Whether `word` is the name or the path of such a launcher. */
bool tr_is_launcher(const char *word);

/** A new array of guint: the indices of the words with which the ranks' commands start. There is
 *  one for each part of "mpirun -n 1 ./a : -n 3 ./b". It is empty if the words have no launcher, or
 *  one whose program cannot be told or must not be preceded by another. `words` ends in NULL. */
GArray *tr_find_rank_commands(tr_lookup lookup, char *const *words);

/* What the text of a command and of its scripts mentions. */

bool tr_mentions_launcher(const char *text);
bool tr_mentions_srun(const char *text);

/** A launcher's option or variable that says which cores the ranks get. */
bool tr_mentions_binding(const char *text);

/** A program such as taskset, that says so itself. */
bool tr_mentions_pinning_tool(const char *text);

/** A container or an emulator, which could not run a program of ours in place of the user's. */
bool tr_mentions_sandbox(const char *text);
