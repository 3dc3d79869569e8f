/* The parts of `treering assess`. */
#pragma once

#include "analysis/assess/assess.h"
#include "measure/assess/examine.h"
#include "ops/core/deliver.h"

/** The options for running a program. */
typedef struct {
    const char *folder, *cores, *nodes, *sizes, *serial, *launcher, *repeat, *timeout;
    GPtrArray *variables, *sbatch_options;
    tr_sweep_kind kind;
    bool slurm;
} tr_examine_options;

extern const tr_option tr_examine_section[];

/** tr_examine, by the options. `*result_folder` lives as long as the evidence; it is NULL in a job
 *  and after an interruption, which have no result. */
bool tr_examine_command(tr_analysis *a, const tr_examine_options *o, tr_evidence **evidence,
                        char **command, bool has_counts, const char **result_folder,
                        GError **error);

/** The whole assessment, in the output's format. `charts` are the files of tr_assessment_plot that
 *  Markdown shows, or NULL each. */
void tr_write_assessment(tr_output *out, const tr_assessment *assessment, char *const *charts);
