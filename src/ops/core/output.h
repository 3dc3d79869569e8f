/* One rendering of an analysis, and the options that shape it. */
#pragma once

#include "ops/core/request.h"
#include "render/chart/chart.h"

extern const tr_option tr_output_section[], tr_chart_section[];

/* Single options, for ops that do not take a whole section. */
// clang-format off
#define TR_OUTPUT_OPTION(help) {"output", "FILE", help, 'o', TR_OUTPUT(path)}
#define TR_FORMAT_OPTION {"format", "text|csv|json|md", "the format of tables", 'f', TR_OUTPUT(format), .usual = TR_NOT_GIVEN}
#define TR_QUIET_OPTION {"quiet", NULL, "print no notes and no progress", 'q', TR_OUTPUT(quiet)}
#define TR_TOP TR_OUTPUT(top), .usual = TR_NOT_GIVEN
#define TR_TOP_OPTION {"top", "N", "list only N regions (CSV and JSON have all by default)", TR_TOP, .max = G_MAXINT}
// clang-format on

struct tr_output {
    tr_sink *sink;
    tr_style style;
    tr_image_format image;
    bool has_picture; /* this is a picture, or the tables that go with one */
    const tr_output_options *options;
    tr_notes *notes;
};

/** True if -o names a picture, whose format is then set if `format` is not NULL. Tables go to the
 *  stream then. */
bool tr_names_picture(const tr_output_options *options, tr_image_format *format);

/** The format in which the request's tables go out. */
tr_format tr_request_format(const tr_request *request);

/** True for text and Markdown. */
static inline bool tr_is_for_people(tr_format format)
{
    return format == TR_FORMAT_TEXT || format == TR_FORMAT_MD;
}

static inline bool tr_output_is_for_people(const tr_output *out)
{
    return tr_is_for_people(out->style.format);
}

/** How many rows to list: the number after --top; without one, `usual` for people, or else all. */
size_t tr_output_rows(const tr_output *out, size_t usual);

/** How many series to draw: the number after --top, or else `usual`. */
size_t tr_output_series(const tr_output *out, size_t usual);

/** A line of prose, and an empty one. CSV and JSON have neither. */
#define tr_output_line(out, ...) tr_render_caption((out)->sink, (out)->style, __VA_ARGS__)
#define tr_output_gap(out) tr_output_line(out, "%s", "")

void tr_output_table(tr_output *out, const tr_table *table);

/** Draws the chart, as the chart options change it. It fails for NULL, whose maker set `error`. */
bool tr_output_chart(tr_output *out, const tr_chart *chart, GError **error);
