/* What to run and how: the settings of `treering run`, from its options or from a campaign file. */
#pragma once

#include "data/profile/metric.h"

typedef struct {
    char *name, *text; /* a parameter's values, a derived one's expression, or a variable's value */
} tr_pair;

typedef struct {
    char *name, *unit;
    tr_better better;
    GRegex *pattern; /* whose first group is the number */
} tr_figure;

typedef struct {
    char *name;
    char **command, **launcher;               /* the second may be NULL */
    GArray *parameters, *derived, *variables; /* of tr_pair */
    GArray *figures;
    GPtrArray *kept_variables, *inputs, *profiles, *sbatch_options;
    GArray *probe_variables; /* of tr_pair: further settings of the probe, for every rank */
    char *scaling, *cmake_cache;
    char *folder; /* of the campaign file, for {here} */
    int repeat, warmup;
    double timeout_s; /* 0 for none */
    bool probe, pin, traces;
    uint64_t trace_limit_bytes; /* of each run's archive */
    bool counts;                /* instructions, in place of all else that is measured */
    const char *counter;        /* of those, as from tr_choose_counter */
    bool is_literal;            /* its texts have no {placeholders} */
} tr_benchmark;

tr_benchmark *tr_benchmark_new(const char *name);
void tr_benchmark_free(tr_benchmark *benchmark);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_benchmark, tr_benchmark_free)

/** `key` is the name of an option. A later parameter, variable or figure replaces its namesake. */
bool tr_benchmark_set(tr_benchmark *benchmark, const char *key, const char *value, GError **error);

enum { TR_USUAL_SAMPLE_RATE = 200 };
#define TR_CAN_SAMPLE (TR_HAVE_LIBUNWIND && TR_HAVE_LIBDW)
#define TR_SAMPLE_VARIABLE "TREERING_PROBE_SAMPLE"

/** Turns the probe on, with `rate` samples for each CPU second. Fails if this build cannot sample.
 */
bool tr_benchmark_sample(tr_benchmark *benchmark, int rate, GError **error);

enum { TR_MIN_TRACE_BYTES = 1000 * 1000, TR_USUAL_TRACE_BYTES = 2000 * 1000 * 1000 };

/** A run's trace is a folder beside its record, with this in place of ".json". */
#define TR_TRACE_ENDING ".trace"

/** Has it count instructions. Its figures, probe and profiles would only measure the counter, and
 * go.
 */
void tr_benchmark_count(tr_benchmark *benchmark, const char *counter);

/** Reads "90", "10m" or "2h". `key` is for the message. */
bool tr_parse_duration(const char *key, const char *value, double *seconds, GError **error);

/** Replaces the text of the pair with this name, or adds one. */
void tr_pairs_set(GArray *pairs, const char *name, const char *text);
const char *tr_pairs_get(const GArray *pairs, const char *name);
void tr_pairs_remove(GArray *pairs, const char *name);
GArray *tr_pairs_new(void);

#define TR_EACH_PAIR(pair, pairs)                                                                  \
    for (const tr_pair *pair = (const tr_pair *)(pairs)->data;                                     \
         (pair) && (pair) < (const tr_pair *)(pairs)->data + (pairs)->len; (pair)++)
