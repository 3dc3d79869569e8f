/* Computed metrics. */
#pragma once

#include "data/profile/study.h"

/** Adds the metric of "NAME=EXPRESSION" to every run, rank by rank, and keeps the formula so that
 *  it can be computed again when regions merge. The runs must have kept their ranks. */
bool tr_derive(tr_study *study, const char *formula, GError **error);
