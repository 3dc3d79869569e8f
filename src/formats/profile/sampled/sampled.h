/* Makes one run of the sampled processes of a folder.
 *
 * Each process is reduced to values on call paths as soon as it is read, so thousands fit. */
#pragma once

#include "data/profile/run.h"
#include "formats/profile/sampled/section.h"

typedef struct tr_sampled tr_sampled;
typedef struct tr_sampled_process tr_sampled_process;

tr_sampled *tr_sampled_new(void);
void tr_sampled_free(tr_sampled *sampled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_sampled, tr_sampled_free)

/** The result belongs to `sampled`, and does not need the section any more. */
tr_sampled_process *tr_sampled_resolve(tr_sampled *sampled, const tr_sample_section *section,
                                       GError **error);

/** One more than the highest number of a thread that did something. */
uint32_t tr_sampled_threads(const tr_sampled_process *process);

/** Makes the process a part of the run. Its threads are numbered from `first_thread` on. A script's
 *  waiting is left out, since that is the time of the processes which it starts. */
void tr_sampled_include(tr_sampled_process *process, int64_t rank, int64_t first_thread,
                        bool is_script);

/** Adds the processes that were included, if there are any. */
bool tr_sampled_add_to(const tr_sampled *sampled, tr_run *run, GError **error);
