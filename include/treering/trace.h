/* The views of a trace: `treering trace`. A trace is streamed from its files, so it may be larger
 * than the memory. tr_study_read makes a study of one. */
#ifndef TREERING_TRACE_H
#define TREERING_TRACE_H

#include <treering/analysis.h>

typedef enum {
    TR_TRACE_SUMMARY = 0,
    TR_TRACE_INFO = 1,
    TR_TRACE_FLAT = 2,
    TR_TRACE_TIMELINE = 3,
    TR_TRACE_TIME_PROFILE = 4,
    TR_TRACE_USAGE = 5,
    TR_TRACE_HISTOGRAM = 6,
    TR_TRACE_OUTLIERS = 7,
    TR_TRACE_MESSAGES = 8,
    TR_TRACE_WAITS = 9,
    TR_TRACE_CRITICAL_PATH = 10,
    TR_TRACE_EFFICIENCY = 11,
    TR_TRACE_GPU = 12,
    TR_TRACE_CAUSES = 13,
    TR_TRACE_WHAT_IF = 14,
} tr_trace_view;

/** An option of another view than the one asked for is a bad request. */
typedef struct {
    size_t size;
    tr_trace_view view;
    double from_s, to_s; /**< The window, after the first event; a `to_s` of 0 is the end. */
    const char *ranks;   /**< "0-3,8" or "0-63:8" */
    bool keep_clocks;    /**< Do not align the ranks' clocks. */
    bool partial;        /**< Read what there is of a trace that is cut off. */
    int intervals;       /**< Of the time profile; it makes the messages a view over time. */
    int columns;         /**< Of the timeline. */
    const char *of;      /**< The histogram's subject: "durations", "time", "sizes" or "idle". */
    const char *by;      /**< As after --by, for the outliers and the GPUs. */
    bool completion;     /**< Count the end of a collective among the waits. */
    const char *const *regions; /**< For the what-if, up to a NULL; by default the likeliest. */
    double speedup;             /**< For the what-if; 0 is twice as fast. */
} tr_trace_options;

/** A new analysis, which the caller frees, of the trace in these `count` files or folders. */
TR_API TR_MUST_USE tr_status tr_trace_analyse(tr_analysis **out, tr_context *context,
                                              const char *const *paths, size_t count,
                                              const tr_trace_options *options, tr_error *err);

#endif
