/* The question for the next call of a region on a track, or for the one before. */
#pragma once

#include "report/questions.h"

/** `source` is a tr_scene_source. The question has the "track", the "region", the "start" of the
 *  present call, and a "step" of 1 or -1. The answer's "call", if it has one, is a start and an
 * end. */
bool tr_answer_neighbour(tr_page *answer, void *source, const tr_json *question, GError **error);
