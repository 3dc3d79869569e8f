/* What a chart shows, with no knowledge of pixels, fonts or colours. It owns all that it holds. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/tally.h"

typedef enum { TR_CHART_AREA, TR_CHART_BAR, TR_CHART_LINE, TR_CHART_SCATTER } tr_chart_kind;

typedef enum {
    TR_ROLE_PLAIN,
    TR_ROLE_WHOLE, /* the whole run, among its regions */
    TR_ROLE_REST,  /* all that the other series leave out */
    TR_ROLE_IDEAL, /* a line to compare with, whatever the kind of chart */
    TR_ROLE_MARKS, /* markers without a line or a name, for the series that it is like */
} tr_series_role;

/** A colour with a meaning, in place of the next one of the palette. */
typedef enum { TR_TONE_NONE, TR_TONE_GOOD, TR_TONE_FAIR, TR_TONE_BAD } tr_tone;

typedef struct tr_chart_series {
    char *name;
    char *context; /* tells it from others of the same name; may be NULL */
    char *suffix;  /* stays whole when the name is shortened; may be NULL */
    tr_series_role role;
    const struct tr_chart_series *like; /* an earlier series whose colour it shares, or NULL */
    double *y;                          /* for each x; NaN where there is none */
    double *low, *high;                 /* the range of the repeats, the same way */
    bool banded;                        /* a line without markers, whose range is drawn as a band */
    bool labelled; /* a straight line with its name along it, and not in the legend */
    tr_tone tone;
} tr_chart_series;

typedef struct {
    char *label;
    int log_base;    /* 0 for a linear axis */
    double min, max; /* NaN to fit the data */
    bool percent;    /* the values are percentages */
    bool is_zoomed;  /* a linear axis need not reach 0 */
} tr_axis;

/** A dashed line across the chart. */
typedef struct {
    bool is_upright; /* at an x, which needs the chart's `x_values`; otherwise at a y */
    double at;
    char *label;                 /* may be NULL */
    const tr_chart_series *like; /* whose colour it has, or NULL */
    tr_tone tone;
} tr_guide;

typedef struct {
    tr_chart_kind kind;
    bool stacked;
    char *title, *subtitle, *legend_title; /* any may be NULL */
    bool no_legend;
    tr_axis x, y;
    GPtrArray *x_labels; /* an empty one gets no tick, if there are values */
    double *x_values;    /* ascending; NULL to space the labels evenly */
    GPtrArray *series;   /* the first is at the bottom of a stack */
    GArray *guides;
    double width_in, height_in, font_pt;
} tr_chart;

tr_chart *tr_chart_new(tr_chart_kind kind);
void tr_chart_free(tr_chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_chart, tr_chart_free)

/** Adds a series with no values yet. All x labels come before the first series. */
tr_chart_series *tr_chart_add(tr_chart *chart, const char *name, tr_series_role role);

/** Takes over the guide's label. */
void tr_chart_guide(tr_chart *chart, tr_guide guide);

/** Sets a series at one x to the mean and the range of `repeats`, times `factor`. */
void tr_chart_set(tr_chart_series *series, size_t x, const tr_tally *repeats, double factor);
