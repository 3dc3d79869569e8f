/* The options that all views of a trace share, and the excerpt that they describe. */
#pragma once

#include "analysis/trace/survey.h"
#include "cli/options.h"

extern const cli_option cli_excerpt_options[], cli_trace_reading_options[];

/** The processes that run the command together, in treering-mpi; otherwise NULL. */
extern const tr_team *cli_team;

/** Whether this process is the one that gives the result. */
static inline bool cli_is_root_rank(void)
{
    return !cli_team || cli_team->self == 0;
}

/** Start from all zeros. */
typedef struct {
    tr_trace *trace;
    tr_survey *survey; /* NULL if it was not needed */
    bool *ranks;
    tr_excerpt excerpt;
} cli_trace_input;

/** Opens the trace, and applies the options. Without `needs_survey` there is none unless they name
 * a window. */
bool cli_open_trace(cli_trace_input *input, const GPtrArray *operands, bool needs_survey,
                    tr_notes *notes, GError **error);
void cli_trace_input_clear(cli_trace_input *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_trace_input, cli_trace_input_clear)

/** True if one of `cli_excerpt_options` was given. */
bool cli_names_excerpt(void);

/** Seconds from "1.5" or "20ms"; NaN for NULL. */
bool cli_parse_time(const char *option, const char *text, double *seconds, GError **error);

/** True if every operand is the file of a trace, or a folder with one and no profile. */
bool cli_are_traces(const GPtrArray *operands);
