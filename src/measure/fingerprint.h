/* All that two runs must have in common to be repetitions of one measurement.
 *
 * It holds hashes, of texts without their secrets, so that it can be published. Each hash has a
 * name, so that a message can say what has changed. */
#pragma once

#include "base/json.h"
#include "base/json_writer.h"
#include "measure/plan.h"

typedef enum {
    TR_PART_CODE,      /* programs, scripts and --input decks */
    TR_PART_LIBRARIES, /* their shared libraries, without the system's */
    TR_PART_DATA,      /* other files in the command, which the runs do not write */
    TR_PART_VARIABLES, /* the recorded ones that the run inherits */
    TR_PART_OPTIONS,   /* those that all cases of a benchmark have alike */
    TR_PART_CASE,      /* the command, and the settings that may hold parameters */
    TR_PARTS
} tr_fingerprint_part;

typedef struct {
    GArray *parts[TR_PARTS]; /* of tr_pair: a name and a hash */
    GArray *paths;           /* of tr_pair: where the files are, by name; not stored */
} tr_fingerprint;

/** One that has no files and no variables yet. */
tr_fingerprint *tr_fingerprint_of_settings(const tr_case *c);
void tr_fingerprint_free(tr_fingerprint *f);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_fingerprint, tr_fingerprint_free)

void tr_fingerprint_add_file(tr_fingerprint *f, tr_fingerprint_part part, const char *name,
                             const char *path, const char *hash);
void tr_fingerprint_remove_file(tr_fingerprint *f, const char *name);
void tr_fingerprint_add_variable(tr_fingerprint *f, const char *name, const char *value);

/** The hash of a file, in whichever part; or NULL. */
const char *tr_fingerprint_file(const tr_fingerprint *f, const char *name);

/** Adds the names of what differs in one part to `changes`, as a message would give them. Unless
 *  `is_complete`, what only one of the two has is no change. */
void tr_fingerprint_compare(const tr_fingerprint *old, const tr_fingerprint *now,
                            tr_fingerprint_part part, bool is_complete, tr_notes *changes);

void tr_fingerprint_write(const tr_fingerprint *f, tr_json_writer *w, const char *key);

/** NULL if `object` is. */
tr_fingerprint *tr_fingerprint_read(const tr_json *object);
