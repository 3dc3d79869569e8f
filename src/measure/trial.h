/* One run of one case: from its command line to its record. */
#pragma once

#include "measure/machine.h"
#include "measure/origin.h"
#include "measure/plan.h"
#include "measure/process.h"

/** What all trials of a campaign share. */
typedef struct {
    char *folder;  /* of the records; absolute */
    bool is_alone; /* no other trial runs at the same time, so a new file here is this one's */
    tr_machine *machine;
    tr_checkout checkout;
    GHashTable *programs; /* of tr_program, by path and cache */
    tr_notes *notes;      /* borrowed */
} tr_lab;

tr_lab *tr_lab_new(const char *folder, bool is_alone, tr_notes *notes);
void tr_lab_free(tr_lab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_lab, tr_lab_free)

/** Fails if the case's program, launcher, input deck or probe is missing. */
bool tr_check_case(tr_lab *lab, const tr_case *c, GError **error);

/** Repetitions count from 1. Number 0 is a warm-up; it leaves no record, nor does an interruption.
 */
bool tr_run_trial(tr_lab *lab, const tr_case *c, int repetition, tr_outcome *outcome,
                  GError **error);

/** A new text: the file that has a run's output. */
char *tr_trial_log(const tr_lab *lab, const tr_case *c, int repetition);

/** The hidden folder, for `kind` "work" or "jobs", of the case's logs and other files. */
char *tr_case_folder(const tr_lab *lab, const tr_case *c, const char *kind);
