/* How a run is started, so that each of its ranks gets its variables, the probe and its cores. */
#pragma once

#include "measure/cpus.h"
#include "measure/setup.h"

typedef struct {
    char **argv, **environment;
    bool is_direct;     /* nothing in the command starts other processes for it, as far as we see */
    bool has_stand_ins; /* treering-rank is among the words, so each rank has to report */
    bool is_pinned;     /* to `cpus` */
    tr_cpus cpus;       /* those of the process that we start */
    char *reports;      /* the folder for those */
    char *settings;     /* the file for treering-rank, which lasts as long as the launch; or NULL */

    /* NULL unless instructions are counted. */
    char **counter;        /* the words that go before a program */
    char *counts;          /* the folder for those */
    bool counts_each_rank; /* and not the command as a whole */
} tr_launch;

/** The run's folder has to exist. The launch has to be cleared even if this fails. */
bool tr_prepare_launch(tr_launch *launch, const tr_lab *lab, const tr_trial_setup *setup,
                       GError **error);
void tr_launch_clear(tr_launch *launch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_launch, tr_launch_clear)

/** Fails if the probe or treering-rank is needed and missing. */
bool tr_check_launch(const tr_trial_setup *setup, GError **error);
