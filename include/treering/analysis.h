/* The answer to one question: its tables, its findings, its charts and its verdict.
 *
 * An analysis is computed once and can be rendered any number of times, from any thread. It holds
 * all that it shows, so its study may be freed and its files may change or go.
 *
 * Every struct of options in this API starts with `size`, which the caller sets to the struct's
 * size so that later releases can add members. Any other member may be left 0 or NULL for its
 * default, and NULL in place of the struct means all defaults. A list of texts ends in NULL.
 *
 *     tr_render_options how = {.size = sizeof how, .form = TR_FORM_SVG, .chart = "loss"};
 */
#ifndef TREERING_ANALYSIS_H
#define TREERING_ANALYSIS_H

#include <stdbool.h>

#include <treering/context.h>
#include <treering/result.h>

typedef struct tr_analysis tr_analysis;

TR_API void tr_analysis_free(tr_analysis *analysis); /**< Accepts NULL. */

/** False if a gate failed, where the command would exit with 1. */
TR_API bool tr_analysis_passed(const tr_analysis *analysis);

/** A new table, which the caller frees: the one that `--format csv` prints. */
TR_API TR_MUST_USE tr_status tr_analysis_table(tr_result **out, tr_context *context,
                                               const tr_analysis *analysis, tr_error *err);

typedef enum {
    TR_FORM_TEXT = 0,
    TR_FORM_CSV = 1,
    TR_FORM_JSON = 2,
    TR_FORM_MARKDOWN = 3,
    TR_FORM_SVG = 4,
    TR_FORM_PNG = 5,
    TR_FORM_PDF = 6,
    TR_FORM_HTML = 7, /**< The one form of an analysis that is a page. */
} tr_form;

typedef struct {
    size_t size;
    tr_form form;
    size_t top;        /**< How many rows to list, or series to draw. */
    const char *chart; /**< Which picture, if there are several: a choice of the option --chart. */
    /** Further options of the command that only change how it is shown: "--chart-title=Loss". */
    const char *const *words;
} tr_render_options;

/** Bytes that the caller owns. A 0 follows them, so a text can be used as it is. */
typedef struct {
    char *data;
    size_t size;
} tr_buffer;

TR_API void tr_buffer_clear(tr_buffer *buffer);

/** Fills `out` with the analysis in one form. A form that it does not have is a bad request. */
TR_API TR_MUST_USE tr_status tr_analysis_render(tr_buffer *out, tr_context *context,
                                                const tr_analysis *analysis,
                                                const tr_render_options *options, tr_error *err);

/** True if the command's option of this name, such as "chart-title", may be among the `words`. */
TR_API bool tr_analysis_renders_with(const tr_analysis *analysis, const char *option);

#endif
