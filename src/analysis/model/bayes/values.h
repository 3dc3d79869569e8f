/* A kernel's values, made fit for models of their logarithms. */
#pragma once

#include "data/model/model.h"

typedef struct {
    tr_observation *points; /* all above 0; with one parameter, in ascending order */
    size_t count;           /* 0 if the kernel is exactly constant */
    double unit, offset;    /* a value is unit times what is modelled, plus offset */
    double noise;           /* the mean relative variance of a point */
} tr_values;

tr_values tr_prepare_values(const tr_kernel *kernel, size_t dimensions);
void tr_values_clear(tr_values *values);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_values, tr_values_clear)

/** A formula of what is modelled, in the kernel's own units. */
tr_formula tr_restore_formula(const tr_values *values, tr_formula formula);
