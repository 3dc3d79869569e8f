/* What the five topics' rules share. */
#pragma once

#include "analysis/assess/assess.h"
#include "base/number.h"

/* Each fills in a verdict that is empty and unrated. */
void tr_judge_core(const tr_evidence *evidence, tr_verdict *verdict);
void tr_judge_intra_node(const tr_evidence *evidence, tr_verdict *verdict);
void tr_judge_inter_node(const tr_evidence *evidence, tr_verdict *verdict);
void tr_judge_gpu(const tr_evidence *evidence, tr_verdict *verdict);
void tr_judge_io(const tr_evidence *evidence, tr_verdict *verdict);

/** `value >= threshold`, with a tolerance for rounding errors. */
static inline bool tr_reaches(double value, double threshold)
{
    return value >= threshold * (1 - 1e-12);
}

/** Sets the score, and rates it by the two thresholds. */
void tr_rate(tr_verdict *verdict, const tr_evidence *evidence, double score);

void tr_add_facts(tr_verdict *verdict, const tr_fact *facts, size_t count);

/** `lack` as a sentence, with the reason if an attempt to measure the topic failed. A new
 *  string. */
char *tr_explain_missing(const tr_evidence *evidence, tr_topic topic, const char *lack);

#define TR_PROBE_COMMAND "treering profile -- PROGRAM"

/** Sets the advice and the command. In `command`, "PROGRAM" is replaced by the assessed program,
 *  and "RECORDS" by the path of the topic's records. */
void tr_advise(tr_verdict *verdict, const tr_evidence *evidence, tr_topic topic, const char *advice,
               const char *command);

/** Makes the points from runs, in the order of size, nodes and cores. Warns of repeats that differ
 *  much, and of runs too short or too long for the method. */
void tr_gather_points(tr_verdict *verdict, const GArray *timings);

/** "3.52 GFLOP/s", "1.5 GiB", "79.1%". */
tr_digits tr_quantity_text(double value, const char *unit);
