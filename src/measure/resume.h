/* Whether a sweep may go on in a folder: nobody else is at work on its cases there, and the records
 * that it holds are of the same program. */
#pragma once

#include "measure/lab.h"

/** A submitter and its jobs are at work on a case at the same time. A local sweep is both. */
typedef enum { TR_CLAIM_TO_SUBMIT = 1, TR_CLAIM_TO_RUN = 2, TR_CLAIM_ALL = 3 } tr_claim;

/** Checks each case as tr_check_case does, and then keeps other processes away from it for as long
 *  as the lab lasts. Nothing is written unless all cases can be run. */
bool tr_claim_cases(tr_lab *lab, const GPtrArray *cases, tr_claim claim, GError **error);

/** Fails, and names what has changed, if a record of success among those of the cases' benchmarks
 * is of another command or build. `advice` ends that message. */
bool tr_require_same_version(tr_lab *lab, const GPtrArray *cases, const char *advice,
                             GError **error);

/** Moves records and logs into a new hidden folder, which a note names: all of the cases'
 *  benchmarks; or with `spares_others`, those of other cases only if they are of another build. */
bool tr_set_records_aside(tr_lab *lab, const GPtrArray *cases, bool spares_others, GError **error);
