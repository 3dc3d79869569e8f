/* Bringing an analysis to where its request wants it: to a stream, or into files. */
#pragma once

#include "ops/core/analysis.h"

/** Runs the analysis, delivers it and tells its notes. A failure is one line, without notes. */
bool tr_respond(tr_analysis *analysis, GError **error);

/* The parts of delivering, for an op that has a `deliver` of its own. */

/** Draws the picture if -o names one, and then writes the tables. This is the usual way. */
bool tr_deliver(const tr_analysis *analysis, GError **error);

/** Writes the op's tables to the file after -o, or else to the stream. */
bool tr_deliver_tables(const tr_analysis *analysis, GError **error);

/** Draws the op's picture into `path`, in the format of its extension; or as SVG to the stream. */
bool tr_deliver_picture(const tr_analysis *analysis, const char *path, GError **error);

/** Draws any chart into `path`. */
bool tr_save_chart(const tr_request *request, const tr_chart *chart, const char *path,
                   GError **error);

/** Starts the tables of the request. Its sink drains into the stream, if that is where they go. */
tr_output tr_output_open(const tr_request *request);

/** Ends what tr_output_open began. */
bool tr_output_commit(const tr_request *request, tr_output *out, GError **error);

void tr_output_clear(tr_output *out);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_output, tr_output_clear)

/** Writes `text` to the stream. */
bool tr_print(const tr_request *request, const char *text, GError **error);

/** Fails if -o names a file in no folder, or measurements. For an op that measures, to call before
 * it does. */
bool tr_check_output_folder(const tr_request *request, GError **error);
