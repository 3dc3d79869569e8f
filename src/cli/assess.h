/* The parts of `treering assess`. */
#pragma once

#include "analysis/assess/assess.h"
#include "cli/output.h"

extern const cli_option cli_examine_options[];

/** Moves the words after "--" from `operands` to a new array, which is NULL-terminated. */
GPtrArray *cli_take_command(GPtrArray *operands);

/** Fails if an option for running a program was given. */
bool cli_refuse_examining(GError **error);

/** tr_examine, by the options. `*result_folder` lives as long as the evidence; it is NULL in a job
 *  and after an interruption, which have no result. */
bool cli_examine(tr_evidence **evidence, char **command, bool has_counts,
                 const char **result_folder, tr_notes *notes, GError **error);

/** The whole assessment, in the page's format. `charts` are the files of tr_assessment_plot that
 *  Markdown shows, or NULL each. */
void cli_write_assessment(cli_page page, const tr_assessment *assessment, char *const *charts);
