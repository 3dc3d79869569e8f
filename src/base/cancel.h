/* Ending a call early. The library runs one task at a time, so one flag serves all its threads. */
#pragma once

#include <stdbool.h>

/** Loops that can run for seconds ask this, and then fail in any way that leaks nothing. */
bool tr_is_cancelled(void);

/** Makes `flag`, which any thread may set atomically, the one that counts; NULL for none. */
void tr_watch_cancel_flag(const int *flag);
