/* The JSON that `treering assess` and `treering machine` keep. An assessment is stored as its
 * evidence, and scored anew when it is read. */
#pragma once

#include "base/json_writer.h"
#include "data/assess/evidence.h"

#define TR_ASSESSMENT_FILE "assessment.json" /* in the folder of its records */

/* Members of a document's top object. The format has to come first. */
void tr_describe_assessment_format(const tr_evidence *evidence, tr_json_writer *w);
void tr_describe_evidence(const tr_evidence *evidence, tr_json_writer *w);

/** A file of just those. */
bool tr_evidence_save(const tr_evidence *evidence, const char *path, GError **error);

/** A whole document. */
void tr_write_hardware(tr_sink *out, const tr_hardware *hardware);
