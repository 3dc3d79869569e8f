/* A run's metadata: values that keep their text and know whether they are numbers. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *key;  /* interned */
    const char *text; /* as in the file, except that a typed 4.000000 is "4" */
    double number;    /* NaN if the text is no number, or is a version */
    bool typed;       /* the file says that it is a number */
} tr_meta;

typedef struct {
    GArray *entries; /* of tr_meta; sorted by key once sealed */
    bool lower_case; /* the keys were made so, and are found in any case */
    guint sealed;    /* how many entries there were at the last sealing */
} tr_metadata;

void tr_metadata_init(tr_metadata *metadata);
void tr_metadata_clear(tr_metadata *metadata);

/** Copies one value in. Of several under one key, the last one counts. */
void tr_metadata_add(tr_metadata *metadata, const char *key, const char *text, bool typed);

/** The same for a value that a person wrote: it is a number if that is how the number is written.
 */
void tr_metadata_add_written(tr_metadata *metadata, const char *key, const char *text);

/** Takes the passwords and tokens out of the texts. */
void tr_metadata_redact(tr_metadata *metadata);

/** Sorts the keys. Call it after adding, before looking anything up. */
void tr_metadata_seal(tr_metadata *metadata);

/** Seals, but a key that was given several different values gets them all, as "[a,b]". */
void tr_metadata_seal_as_lists(tr_metadata *metadata);

/** The value under `key`, or NULL. */
const tr_meta *tr_metadata_get(const tr_metadata *metadata, const char *key);

/** Orders values: numbers first and by size, then texts, then NULL (missing). Only equal texts are
 *  equal, so "1.10" is not "1.1". */
int tr_meta_compare(const tr_meta *a, const tr_meta *b);

/** The text to show for a value that may be missing. */
const char *tr_meta_text(const tr_meta *value);
