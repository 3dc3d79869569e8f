/* What the metadata says about an experiment, by Benchpark's conventions where it follows them. */
#pragma once

#include <treering/scaling.h>

#include "analysis/runs/sweep.h"

const char *tr_scaling_name(tr_scaling_kind kind);

/** Sets `kind` to what the runs say, or to unknown. Runs that disagree are an error. */
bool tr_stated_scaling(const GPtrArray *runs, tr_scaling_kind *kind, GError **error);

/** Appends Benchpark's x axis for this kind of study to `keys`, if every run has those keys. */
void tr_add_usual_x_keys(const GPtrArray *runs, tr_scaling_kind kind, GPtrArray *keys);

/** Appends the key that names the cluster, if Benchpark's runs come from several. */
void tr_add_cluster_key(const GPtrArray *runs, GPtrArray *keys);

/** Fails if something that such a study holds constant varies in a group and is not on the axis. */
bool tr_check_constants(const tr_sweep *sweep, tr_scaling_kind kind, const GPtrArray *ignored,
                        GError **error);

/* New strings: "amg2023+rocm@develop on tuolumne (strong scaling)"; the constants and the group's
 * label, or NULL; and "amg2023_rocm_strong", safe as the start of a file's name. */
char *tr_experiment_title(const tr_group *group, tr_scaling_kind kind);
char *tr_experiment_subtitle(const tr_group *group, tr_scaling_kind kind);
char *tr_experiment_stem(const tr_group *group, tr_scaling_kind kind);

/** A copy in which nothing is special to a shell or a file system. */
char *tr_safe_file_name(const char *text);

/** If `name` is one of the rates that Benchpark derives for RAJAPerf, adds it to the study. */
bool tr_add_rajaperf_rate(tr_study *study, const char *name, GError **error);
