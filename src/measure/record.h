/* Writing a run's record, and looking at one that is there. */
#pragma once

#include "measure/log.h"
#include "measure/profile.h"
#include "measure/program.h"
#include "measure/trial.h"

typedef struct {
    const tr_case *c;
    int repetition;
    GDateTime *date;
    char **environment;
    const GArray *deck;
    const tr_program *program;
    const tr_outcome *outcome;
    const tr_log *log;
    const tr_study *profile; /* may be NULL */
} tr_record;

/** A new text. */
char *tr_record_path(const tr_lab *lab, const tr_case *c, int repetition);

bool tr_write_record(const tr_lab *lab, const tr_record *record, GError **error);

typedef struct {
    bool exists, is_ok, is_timeout;
    double wall_s;
} tr_recorded;

/** Fails if a finished record of another command has this run's place, rather than lose it. */
bool tr_look_up_record(const tr_lab *lab, const tr_case *c, int repetition, tr_recorded *found,
                       GError **error);
