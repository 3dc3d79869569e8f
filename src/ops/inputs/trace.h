/* The options that all views of a trace share, and the excerpt that they describe. */
#pragma once

#include "analysis/trace/survey.h"
#include "ops/core/analysis.h"

typedef struct {
    const char *from, *to, *ranks;
    bool keep_clocks;
} tr_excerpt_options;

extern const tr_option tr_excerpt_section[], tr_trace_reading_section[];

typedef struct {
    tr_survey *survey; /* NULL if it was not needed */
    tr_excerpt excerpt;
} tr_trace_input;

/** Opens the trace and applies the options. The analysis keeps all that `input` points at. Without
 *  `needs_survey` there is no survey, unless the options name a window. */
bool tr_open_trace(tr_analysis *a, const tr_excerpt_options *o, const GPtrArray *paths,
                   bool needs_survey, tr_trace_input *input, GError **error);

/** True if one of the options of tr_excerpt_section was given. */
bool tr_names_excerpt(const tr_request *r);

/** True if every input is the file of a trace, or a folder with one and no profile. */
bool tr_are_traces(const tr_request *r, const GPtrArray *inputs);
