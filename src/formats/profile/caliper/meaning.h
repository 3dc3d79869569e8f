/* What Caliper's attributes mean, as far as their names tell. Shared by .cali and json-split. */
#pragma once

#include "data/profile/run.h"

typedef enum {
    TR_CALI_LABEL, /* an identifier or a timestamp: a number, perhaps, but no measurement */
    TR_CALI_METRIC,
    TR_CALI_RANK,
    TR_CALI_ORDER,   /* of siblings */
    TR_CALI_CHANNEL, /* which of spot's tables a record belongs to */
    TR_CALI_MODULE,
    TR_CALI_SOURCE_LINE,
} tr_cali_role;

/** The attribute that holds the call path of a sampled profile. */
#define TR_CALI_SAMPLED_PATH "source.function#callpath.address"

#define TR_CALI_CHANNEL_NOTE "records of spot channels other than the region profile are left out"

tr_cali_role tr_cali_role_of(const char *name);

/** `name` is a chain of operations, outermost first: "avg#inclusive#sum#time.duration". */
tr_metric tr_cali_metric(const char *name, const char *alias, const char *unit);

/** For json-split, which replaces a name by its alias and keeps no trace of it. */
tr_metric tr_cali_metric_from_alias(const char *alias, const char *unit, bool has_exclusive_twin);

/** The location of the rank numbered `number`; fails unless that is a whole number from 0 up. */
bool tr_cali_location(tr_run *run, double number, uint32_t *location, GError **error);

/** Moves `*row` down to the child for one value of the attribute that regions are split by. */
bool tr_cali_split(tr_run *run, const char *attribute, tr_str value, tr_node *row, GError **error);

/** Records a module and a "file:line", either of which may be NULL. */
void tr_cali_set_origin(tr_run *run, tr_node row, const char *module, const char *source_line);

/** Takes the job's size from the metadata. */
void tr_cali_set_ranks(tr_run *run);
