/* The five scores of the SHAREing method, from the evidence. A topic whose evidence does not settle
 * a rating gets none, and says why. The scores are never merged. */
#pragma once

#include "base/json_writer.h"
#include "data/assess/evidence.h"
#include "data/result/chart.h"
#include "data/result/table.h"

typedef enum { TR_RED, TR_AMBER, TR_GREEN, TR_UNRATED } tr_rating;

typedef struct {
    const char *key, *label;
    const char *unit; /* "%" for a fraction */
    double value;     /* NaN if it is not known */
} tr_fact;

/** A point of a sweep: the fastest of its repeats. */
typedef struct {
    tr_timing run;
    double slowest_seconds, efficiency;
    bool follows_increase; /* of the problem's size */
} tr_sweep_point;

typedef struct {
    tr_rating rating;
    double score;  /* NaN if unrated */
    char *finding; /* a sentence: what the score means, or why there is none */
    char *advice;  /* what to look at, or how to get a score; NULL if it is green */
    char *command; /* the command that follows the advice; may be NULL */
    GArray *facts;
    GArray *points;     /* empty but for the two sweeps */
    tr_notes *warnings; /* the method's conditions that fail, and what the readers met */
} tr_verdict;

typedef struct {
    const tr_evidence *evidence; /* borrowed */
    tr_verdict of[TR_TOPICS];
    /* The topic to go on with: the worst that is not green, else the first without a rating, else
     * TR_TOPICS. */
    tr_topic next;
    tr_notes *warnings; /* that concern all topics */
} tr_assessment;

tr_assessment *tr_assess(const tr_evidence *evidence);
void tr_assessment_free(tr_assessment *assessment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_assessment, tr_assessment_free)

/** The rule of the sweep over nodes: whether this run's efficiency, against the sweep's first, is
 * so low that its nodes get a larger problem. */
bool tr_needs_larger_problem(const tr_evidence *evidence, const tr_timing *first,
                             const tr_timing *run);

extern const char *const TR_TOPIC_TITLES[TR_TOPICS];      /* "Core", "Intra-node", ... */
extern const char *const TR_RATING_WORDS[TR_UNRATED + 1]; /* "red", ...; NULL for none */

/** The value of a fact, or NaN. */
double tr_verdict_fact(const tr_verdict *verdict, const char *key);

/** A row for each topic: its score, rating and finding. */
tr_table *tr_assessment_table(const tr_assessment *assessment);

/** A topic's facts as people read them, and its sweep. Either may have no rows. */
tr_table *tr_facts_table(const tr_assessment *assessment, tr_topic topic);
tr_table *tr_sweep_points_table(const tr_assessment *assessment, tr_topic topic);

/** Members of a JSON object: one for each topic, "next" and "warnings". */
void tr_describe_assessment(const tr_assessment *assessment, tr_json_writer *w);

typedef enum {
    TR_PLOT_SCORES,
    TR_PLOT_TIME, /* this and the next are of the intra-node sweep */
    TR_PLOT_EFFICIENCY,
    TR_PLOT_NODES,
    TR_PLOT_ROOFLINE,
    TR_PLOTS
} tr_assessment_plot;

extern const char *const TR_PLOT_NAMES[TR_PLOTS];
extern const tr_topic TR_PLOT_TOPICS[TR_PLOTS]; /* TR_TOPICS for the scores */

/** Fails if the evidence lacks what the chart shows. */
tr_chart *tr_assessment_chart(const tr_assessment *assessment, tr_assessment_plot plot,
                              GError **error);
