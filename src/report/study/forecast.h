/* The models of one series, fitted for a page. */
#pragma once

#include "analysis/model/ranking.h"
#include "report/study/parts.h"

typedef struct {
    const tr_selection *selection;
    const tr_group *runs;
    /* Its targets are first those that were asked for, and then the lines through each of them
     * along each parameter, which the chart draws and the sliders move on. */
    tr_models *models;
    size_t asked;
    tr_kernels kernels;
    size_t unfitted;         /* the regions that the page has no time or room for */
    const GPtrArray *points; /* of tr_group: the runs at each of the points of the models */
    size_t work;             /* the points of all kernels together, which the time follows */
    tr_notes *notes;         /* on these models alone */
} tr_series_models;

/** Models without kernels for a group of the sweep, or why there can be none. */
tr_models *tr_start_models(const tr_selection *s, tr_sweep *sweep, size_t group, tr_notes *notes,
                           GError **error);

/** Takes at most about `bytes` of data. If it succeeds, some region has a model. */
tr_series_models *tr_fit_series(const tr_selection *s, tr_sweep *sweep, size_t group,
                                const tr_model_request *request, size_t bytes, GError **error);
void tr_series_models_free(tr_series_models *m);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_series_models, tr_series_models_free)

static inline const tr_coordinate *tr_target_of(const tr_series_models *m, size_t target)
{
    return &g_array_index(m->models->targets, tr_coordinate, target);
}

/** What the kernel was measured as at a point; NULL if it was not. */
const tr_observation *tr_observation_at(const tr_kernel *kernel, const tr_coordinate *at);

/** Adds the finding on the region that is the largest at one of the targets. */
tr_study_finding *tr_find_forecast(const tr_series_models *m, size_t target);
