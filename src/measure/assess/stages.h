/* What the stages of tr_examine share. */
#pragma once

#include "data/profile/study.h"
#include "measure/assess/examine.h"
#include "measure/resume.h"

/** The setting that measures the most in this build. */
#define TR_STAGE_PROBE (TR_CAN_SAMPLE ? "sample" : "probe")

typedef struct {
    const tr_examination *request;
    bool has_ranks;                 /* the sweep within a node is over ranks, not over threads */
    char **cores, **nodes, **sizes; /* the request's lists; empty if not given */
    tr_lab *lab;
} tr_stage;

/** Cases, with the benchmark that they point to. */
typedef struct {
    tr_benchmark *benchmark;
    GPtrArray *cases;
} tr_batch;

void tr_batch_clear(tr_batch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_batch, tr_batch_clear)

/** Plans runs of the user's command, with the user's settings and then `settings`: the keys and
 *  values of a campaign, up to a NULL key. A NULL value is left out. */
bool tr_stage_plan(tr_batch *batch, const tr_stage *stage, const char *name,
                   const char *const *settings, GError **error);

/** The launcher for ranks: the user's, or a usual one; "" if the command is one itself. */
const char *tr_stage_launcher(const tr_stage *stage);

/** The time of the case's fastest run that succeeded, or NaN. */
double tr_stage_best_seconds(const tr_stage *stage, const tr_case *c);

/** The file with a run's output, as the user would type it. A new string. */
char *tr_stage_log(const tr_stage *stage, const tr_case *c, int repetition);

/** "CASE failed after 'no input' (see PATH)", from the output of its first run. A new string. */
char *tr_stage_failure(const tr_stage *stage, const tr_case *c);

/** The folder of a benchmark's records, as the user would type it. A new string. */
char *tr_stage_records(const tr_stage *stage, const char *name);

/** Reads those, and keeps their ranks. */
tr_study *tr_stage_load(const tr_stage *stage, const char *name, GError **error);

/** Makes the lab's notes so far warnings of a topic. */
void tr_stage_take_notes(const tr_stage *stage, tr_evidence *evidence, tr_topic topic);

/** Takes the cases for this process, and fails if their records are of another build. */
bool tr_stage_claim(const tr_stage *stage, const GPtrArray *cases, tr_claim claim, GError **error);

/** Each runs what the claimed cases still lack: here, or in jobs that it waits for. */
bool tr_stage_sweep(const tr_stage *stage, const GPtrArray *cases, GError **error);
bool tr_stage_submit(const tr_stage *stage, const GPtrArray *cases, GError **error);

/** All but the inter-node topic, on this node. */
bool tr_examine_node(const tr_stage *stage, tr_evidence *evidence, GError **error);

/** Plans each number of nodes with each size. A node has `cores` cores. */
bool tr_plan_nodes(tr_batch *grid, const tr_stage *stage, double cores, GError **error);

/** Walks through that plan by the method's rule. */
bool tr_examine_nodes(const tr_stage *stage, tr_evidence *evidence, GError **error);
