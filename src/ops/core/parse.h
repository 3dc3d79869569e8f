/* From the words of a command line to the values of a request. */
#pragma once

#include "ops/core/request.h"

/** Parses `words`, up to a NULL, which the request then borrows. Those that are no options become
 *  its inputs. `*help` says whether --help was among them. */
bool tr_parse_words(tr_request *request, char *const *words, bool *help, GError **error);

/** Sets one of the request's known options, as if `value` had followed it. */
bool tr_set_option(tr_request *request, const char *name, const char *value, GError **error);

/** Reads an option's "5%" as 0.05, and leaves `*share` as it is if `text` is NULL. */
bool tr_parse_percent(const char *option, const char *text, double *share, GError **error);

/** Seconds from an option's "1.5" or "20ms"; NaN for NULL. */
bool tr_parse_time(const char *option, const char *text, double *seconds, GError **error);
