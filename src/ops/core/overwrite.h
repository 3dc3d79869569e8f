/* Writing a result never destroys a measurement. Every file that an op writes goes through here. */
#pragma once

#include "ops/core/request.h"

/** Fails if `path` is one of the request's inputs, under any name. */
bool tr_spare_inputs(const tr_request *request, const char *path, GError **error);

/** The same, and fails if it holds measurements or is named like the inputs. An earlier result may
 * be replaced, and so may a file that treering does not read. */
bool tr_may_replace(const tr_request *request, const char *path, GError **error);

/** Says that the file, as it is now, is a result. */
void tr_mark_result(const char *path);

/** tr_sink_commit, with tr_may_replace and tr_mark_result unless `path` is NULL, for the stream.
 *  A result that has been changed since it was written is kept as a numbered copy. */
bool tr_save(const tr_request *request, tr_sink *sink, const char *path, GError **error);

/** The same for tables, which may also replace a file that has their headings. They keep a
 *  copy of it. */
bool tr_save_table(const tr_request *request, tr_sink *sink, const char *path, GError **error);
