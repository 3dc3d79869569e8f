/* What the parts of `treering model` share. */
#pragma once

#include "analysis/model/fit.h"
#include "cli/commands.h"

typedef enum { CLI_METHOD_UNSET, CLI_METHOD_BAYES, CLI_METHOD_EXTRAP } cli_method;
typedef enum { CLI_POOL_UNSET, CLI_POOL_WEAK, CLI_POOL_WEAK_THREADED, CLI_POOL_STRONG } cli_pooling;

typedef struct {
    int method, terms;
    GPtrArray *parameters, *ignored, *predict;
    const char *expect;
    bool advise, details;
    /* Extra-P's. */
    int statistic, pooling;
    GPtrArray *settings;
    const char *modeler, *print, *copy_path, *experiment_path, *set_name, *help_modeler;
    bool cube, median;
} cli_model_request;

extern cli_model_request cli_modelling;

typedef struct {
    GPtrArray *groups; /* of tr_models */
    GArray *wholes;    /* of tr_kernel: each group's whole run, in the first metric */
    tr_method method;
    size_t asked; /* the targets after --predict; one more may stand in for them */
} cli_model_result;

/** Writes all that the options ask for. */
bool cli_report_models(const cli_model_result *result, GError **error);
