/* Which functions a change has edited, by the function that git names for each hunk of its diff. */
#pragma once

#include "base/error.h"

/** A new text with a line for the head of each such function. `scratch` is a folder to write in. */
char *tr_touched_functions(const char *before, const char *after, const char *scratch);

/** Whether the function of a region's name, as a compiler has spelt it, is among them. */
bool tr_is_touched(const char *touched, const char *region);
