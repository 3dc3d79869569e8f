/* A benchmark's settings, spelt out for each combination of its parameters. */
#pragma once

#include "measure/benchmark.h"

typedef struct {
    const tr_benchmark *benchmark;
    char *name;                      /* "solver/threads=4,size=100", which is safe as a path */
    GArray *parameters;              /* of tr_pair: the swept ones, then the derived */
    int ranks, threads, nodes, gpus; /* by the parameters of those names; 0 without one */
} tr_case;

/** A new array of tr_case. Fails if any of their texts could not be filled in. */
GPtrArray *tr_plan(const GPtrArray *benchmarks, GError **error);

/** A new copy of `text` with its {placeholders} filled in. `output` is what {output} stands for. */
char *tr_case_fill(const tr_case *c, const char *text, const char *output, GError **error);

/** The same for a command's words, appended to `words`. */
bool tr_case_fill_words(const tr_case *c, char *const *command, const char *output,
                        GPtrArray *words, GError **error);
