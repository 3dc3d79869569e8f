/* Writing a run's record, and looking at one that is there. */
#pragma once

#include "measure/log.h"
#include "measure/process.h"
#include "measure/profile.h"
#include "measure/setup.h"

typedef struct {
    const tr_trial_setup *setup;
    int repetition;
    GDateTime *date;
    char **environment;
    const tr_fingerprint *fingerprint;
    const tr_outcome *outcome;
    double busy; /* the share of the node that other work took, or NaN */
    const tr_log *log;
    const GArray *reports;    /* of tr_rank_report */
    int ranks;                /* 0 if that is unknown */
    const tr_notes *warnings; /* what weakens the measurement */
    double instructions;      /* if they were counted */
    const tr_study *profile;  /* may be NULL */
} tr_record;

bool tr_write_record(const tr_lab *lab, const tr_record *record, GError **error);

/** A new text: a record's "key", the hash of its command, parameters and --env. Release 0.1.0 did
 * not redact those. */
char *tr_record_key(const tr_case *c, bool redacts);

typedef struct {
    bool exists, is_ok, is_timeout;
    double wall_s, instructions; /* one of them is NaN */
} tr_recorded;

/** Adds the record's warnings to `warnings`, which may be NULL. Fails if a file that is no record
 *  has this run's place, rather than lose it. */
bool tr_look_up_record(const tr_lab *lab, const tr_case *c, int repetition, tr_recorded *found,
                       tr_notes *warnings, GError **error);
