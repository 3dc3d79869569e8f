/* What the parts of `treering model` share. */
#pragma once

#include "analysis/model/fit.h"
#include "analysis/model/observe.h"
#include "analysis/runs/sweep.h"
#include "ops/inputs/study.h"

typedef enum { TR_METHOD_UNSET, TR_METHOD_BAYES, TR_METHOD_EXTRAP } tr_method_choice;
typedef enum { TR_POOL_UNSET, TR_POOL_WEAK, TR_POOL_WEAK_THREADED, TR_POOL_STRONG } tr_pooling;

typedef struct {
    tr_method_choice method;
    int terms;
    GPtrArray *parameters, *ignored, *predict;
    const char *expect;
    bool advise, details;
    /* Extra-P's. */
    tr_statistic statistic;
    tr_pooling pooling;
    GPtrArray *settings;
    const char *modeler, *print, *copy_path, *experiment_path, *set_name, *help_modeler;
    bool cube, median;
    const char *ignored_text;
    bool ignored_flag;
} tr_model_settings;

/** The models of some of the study's metrics. */
typedef struct {
    GArray *metrics;    /* of tr_observing */
    bool has_horizon;   /* a target of our own choice, since a chart or advice needs one */
    GPtrArray *groups;  /* of tr_models */
    tr_table *advice;   /* for --advise */
    tr_table *verdicts; /* for --expect: each region that has a rule */
    size_t failures;
} tr_model_fit;

/** People get the main time of a profile, and programs every metric. So which models are needed
 *  depends on the output, and each set of them is fitted when it is first wanted. */
typedef struct {
    const tr_study *study; /* NULL for --help-modeler */
    tr_sweep *sweep;
    tr_method method;
    const char *rules, *rules_path; /* of --expect; the path may be NULL */
    GMutex lock;                    /* of `fits` */
    GPtrArray *fits;
} tr_model_result;

void tr_model_fit_free(tr_model_fit *fit);

/** The models for tables in this format, and for a picture if `is_drawn`. */
const tr_model_fit *tr_model_fit_for(const tr_analysis *a, tr_format format, bool is_drawn,
                                     tr_notes *notes, GError **error);

static inline bool tr_study_is_of(const tr_study *study, const char *format)
{
    return strcmp(tr_study_run(study, 0)->format, format) == 0;
}

/** Fails if the runs form several groups. */
bool tr_require_one_group(const tr_model_result *made, GError **error);

bool tr_write_models(const tr_analysis *a, tr_output *out, GError **error);
bool tr_draw_models(const tr_analysis *a, tr_output *out, GError **error);
bool tr_deliver_models(const tr_analysis *a, GError **error);
