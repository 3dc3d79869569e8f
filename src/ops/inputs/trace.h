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

/** What an op needs of a trace. */
typedef enum {
    TR_NEEDS_TRACKS, /* there is a survey only if the options name a window */
    TR_NEEDS_SURVEY,
    TR_NEEDS_EVENTS_LATER, /* a survey, and the files stay open for rendering */
} tr_trace_need;

/** Opens the trace and applies the options. The analysis keeps all that `input` points at. */
bool tr_open_trace(tr_analysis *a, const tr_excerpt_options *o, const GPtrArray *paths,
                   tr_trace_need need, tr_trace_input *input, GError **error);

/** True if one of the options of tr_excerpt_section was given. */
bool tr_names_excerpt(const tr_request *r);

/** True if every input is the file of a trace, or a folder with one and no profile. */
bool tr_are_traces(const tr_request *r, const GPtrArray *inputs);
