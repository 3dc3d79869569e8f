/* Metadata keys: which of them differ between runs, and which differences matter. */
#pragma once

#include "data/profile/run.h"

typedef struct {
    const char *name;  /* borrowed from a run */
    GPtrArray *values; /* the distinct tr_meta in order, with NULL last if a run lacks the key */
} tr_key;

/** True if every run has it. */
static inline bool tr_key_is_complete(const tr_key *key)
{
    return key->values->pdata[key->values->len - 1];
}

/** A new array of tr_key: those whose value is not the same in all `runs`, sorted by name. */
GArray *tr_varying_keys(const GPtrArray *runs);

/** The distinct values of one key, as in tr_key. A new array. */
GPtrArray *tr_key_values(const GPtrArray *runs, const char *key);

/** "27, 64 and 125", or "27 to 343 (12 values)" for many numbers. A new string. */
char *tr_describe_values(const GPtrArray *values);

/** True if a run has the key. Otherwise fails and lists the near matches; `error` may be NULL. */
bool tr_require_key(const GPtrArray *runs, const char *key, GError **error);

/** True for what differs between true repeats: dates, hosts, command lines and results. */
bool tr_key_is_incidental(const tr_key *key, const GPtrArray *runs);

/** The key as an axis names it: "MPI Ranks" for n_resources. */
const char *tr_key_label(const char *key);

/** Appends the keys under which `run` has a number. */
void tr_add_numeric_keys(const tr_run *run, GPtrArray *keys);
