/* Finds the few lines of a long log that hold any of some texts, without looking at each line. */
#pragma once

#include "base/str.h"

typedef struct tr_cues tr_cues;

tr_cues *tr_cues_new(void);
void tr_cues_free(tr_cues *cues);

/** `cue` is borrowed. An empty one is found everywhere. */
void tr_cues_add(tr_cues *cues, tr_str cue);

/** A place in the first line of `text` that holds a cue, or NULL. */
const char *tr_cues_find(const tr_cues *cues, tr_str text);
