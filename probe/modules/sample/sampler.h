/* What the sampling module offers to its own wrappers. None of this changes errno. */
#pragma once

#include "modules/sample/nodes.h"

/** True if the calling thread has a clock. */
bool sample_is_on(void);

/** Opens a scope below the caller's stack. `token` is an address in the caller's frame, or NULL for
 *  the node that is returned. That is NULL if nothing is recorded, as inside a call. */
sample_node *sample_open(sample_kind kind, const char *name, const void *token);

/** Closes the scope that was opened with `token`, if there is one, and all inside it. */
void sample_close(const void *token);

/** From now on the calling thread works for this parallel region. `team` may be NULL. */
void sample_join(sample_node *team);
