/* What the parts of the public API share. */
#pragma once

#include <treering/analysis.h>

#include "base/context.h"
#include "ops/core/analysis.h"

/** Puts the message into `err`, which may be NULL, and returns the status that goes with it. */
tr_status api_report(const GError *error, tr_error *err);

/** One public call, from api_begin to api_end. */
typedef struct {
    tr_context *outer; /* this thread's before the call, which a callback may have made */
    GError *error;
} api_call;

/** Enters `context`, and forgets its notes. If it is cancelled, the call has an error already. */
api_call api_begin(tr_context *context);

/** Leaves the context, and turns the call's error or cancellation into its status. */
tr_status api_end(api_call *call, tr_error *err);

/** Copies the caller's struct of options, which may be NULL or of another release, into our own. */
bool api_copy_options(void *own, size_t own_size, const void *given, GError **error);

/** Makes the request one for this form, in place of what -o and --format say. */
bool api_choose_form(tr_request *request, tr_form form, GError **error);

/** A taker that copies the first table into `*result`. */
tr_table_taker api_take_table(tr_result **result);
