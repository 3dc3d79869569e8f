/* What the sampling module offers to wrappers. None of this changes errno. */
#pragma once

#include "core/module.h"

#if TR_HAVE_LIBUNWIND
/** True if the calling thread has a clock. */
bool sample_is_on(void);

/** A call that may block, as a scope below the caller's stack. `token` is an address in the
 * caller's frame. The second closes the scope, if there is one, and all inside it. */
void sample_open_wait(const char *constant_name, const void *token);
void sample_close(const void *token);

/** The same for a parallel region, whose `token` may be NULL. The first returns the id of its node,
 *  or 0 if nothing is recorded, as inside a call. */
uint32_t sample_open_team(const void *token);
void sample_close_team(uint32_t id, const void *token);

/** From now on the calling thread works for this parallel region. `id` may be 0. */
void sample_join_team(uint32_t id);

/** The id of the caller's stack, which gets no time from this. 0 if there is none. */
uint32_t sample_id_here(void);

/** How often dlclose was called. */
unsigned sample_unload_count(void);
#else
#define sample_is_on() false
#define sample_open_team(token) ((void)(token), 0)
#define sample_close_team(id, token) ((void)(token))
#define sample_join_team(id) ((void)0)
#define sample_id_here() 0
#define sample_unload_count() 0
#endif
