/* One run of a case, spelt out: its words, its variables, and the files that it depends on. */
#pragma once

#include "measure/command_files.h"
#include "measure/lab.h"
#include "measure/program.h"

typedef struct {
    const tr_case *c;
    char *folder, *output; /* of this run */
    char **words;          /* the launcher's, then the command's */
    guint launcher_size;   /* how many of them --launcher has given */
    GArray *rank_commands; /* as from tr_find_rank_commands */
    GArray *variables;     /* of tr_pair: those that the case sets */
    GArray *deck;          /* of tr_pair: the settings of its input decks */
    tr_lookup lookup;
    tr_command_files files;    /* the input decks count as code */
    const tr_program *program; /* borrowed from the lab */
    const char *program_word;  /* the one of `words` that names it */
    tr_mpi_kind mpi; /* that program's; for a script, that of the programs which it names */
    uint64_t trace_limit_bytes; /* 0 unless the run is traced; set just before it */
} tr_trial_setup;

/** Fails if the case's program, launcher or input deck is missing, or if nothing would start its
 *  ranks. The setup has to be cleared even then. */
bool tr_set_up(tr_trial_setup *setup, tr_lab *lab, const tr_case *c, int repetition,
               GError **error);
void tr_trial_setup_clear(tr_trial_setup *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_trial_setup, tr_trial_setup_clear)

/** A variable as the program gets it: the case's, or else ours. NULL if there is none. */
const char *tr_setup_getenv(const tr_trial_setup *setup, const char *name);

/** Whether the program may start its ranks itself: it is told their number, and is no MPI program.
 */
bool tr_may_start_own_ranks(const tr_trial_setup *setup);

/** A new fingerprint, of the files as they are now. */
tr_fingerprint *tr_setup_fingerprint(const tr_trial_setup *setup, tr_lab *lab);
