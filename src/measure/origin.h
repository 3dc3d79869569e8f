/* Where a run comes from: the commit, the batch job, and the environment. */
#pragma once

#include "base/json_writer.h"
#include "measure/benchmark.h"

typedef struct {
    char *commit, *branch; /* NULL outside a repository and CI */
    bool dirty;
    double pull_request; /* NaN if there is none */
} tr_checkout;

/** That of the current folder. */
tr_checkout tr_checkout_here(void);
void tr_checkout_clear(tr_checkout *checkout);

/* Each writes one section of a record. */
void tr_describe_checkout(const tr_checkout *checkout, tr_json_writer *w);
void tr_describe_job(tr_json_writer *w);

/** Records get published, so only variables that are known to be harmless are written, and `kept`.
 */
void tr_describe_environment(char **environment, const GPtrArray *kept, tr_json_writer *w);
