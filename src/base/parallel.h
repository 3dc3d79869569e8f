/* A loop whose rounds are independent, on several threads. */
#pragma once

#include <stddef.h>

/** Calls `work` for consecutive ranges that cover [0, count). `threads` is as for tr_thread_count.
 */
void tr_parallel_for(size_t count, size_t batch, int threads,
                     void (*work)(void *data, size_t first, size_t end), void *data);
