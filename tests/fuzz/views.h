#pragma once

#include "data/trace/trace.h"

/** Makes and draws every view of a trace, or of its middle. */
void fuzz_views(tr_trace *trace, bool only_middle);
