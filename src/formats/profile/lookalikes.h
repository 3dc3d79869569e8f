/* A file in a folder that is no profile is passed over. One that is named like the study's runs was
 * meant to be a run, and must not go missing in silence. */
#pragma once

#include "base/error.h"

typedef struct tr_lookalikes tr_lookalikes;

/** `read` holds the paths of files that gave a run. */
tr_lookalikes *tr_lookalikes_new(const GPtrArray *read);
void tr_lookalikes_free(tr_lookalikes *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_lookalikes, tr_lookalikes_free)

/** For a file that gave no run, because of `cause`: notes it if it is named like one that did, or
 *  else its folder if that is. */
void tr_note_lookalike(tr_lookalikes *known, const char *path, const char *cause, tr_notes *notes);
