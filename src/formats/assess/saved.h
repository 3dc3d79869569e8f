/* The JSON that `treering assess` and `treering machine` keep. An assessment is stored as its
 * evidence, and scored anew when it is read. */
#pragma once

#include "base/json_writer.h"
#include "study/evidence.h"

#define TR_ASSESSMENT_FILE "assessment.json" /* in the folder of its records */

/* Each writes members of a document's top object, the format and its version first. */
void tr_describe_evidence(const tr_evidence *evidence, tr_json_writer *w);
void tr_describe_hardware(const tr_hardware *hardware, tr_json_writer *w);
