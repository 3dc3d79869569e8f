/* The trends of all of a kernel's lines of points, and forecasts from them in any number of
 * parameters. */
#pragma once

#include "analysis/model/bayes/noise.h"
#include "analysis/model/bayes/trend.h"

typedef struct {
    size_t dimensions;
    GPtrArray *trends[TR_MAX_PARAMETERS]; /* of tr_trend, along each parameter */
    double log_evidence[TR_MAX_PARAMETERS];
    size_t covered[TR_MAX_PARAMETERS]; /* the points on those lines */
} tr_lines;

tr_lines tr_follow_lines(const tr_evidence *evidence, const tr_axis_kind *kinds, bool is_rate);
void tr_lines_clear(tr_lines *lines);

/** The parameter in which `at` goes farthest beyond the measurements, or else the one whose line
 * passes nearest. This and the following need a line along every parameter. */
size_t tr_leading_parameter(const tr_lines *lines, const tr_coordinate *at);

/** The trend along a parameter whose line passes nearest to `at`. */
const tr_trend *tr_nearest_trend(const tr_lines *lines, size_t parameter, const tr_coordinate *at);

/** Moves laws from `trend`, which runs along `parameter`, to the point `at`. The formula says how
 * the parameters work together, and the other parameters' trends how they will leave it. */
void tr_carry_laws(const tr_lines *lines, const tr_trend *trend, size_t parameter,
                   const tr_formula *formula, const tr_coordinate *at, tr_law *laws, size_t count);
