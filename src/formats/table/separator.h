/* The one way to tell how a table is parted: each separator is tried, and the best fit is taken. */
#pragma once

#include "base/str.h"

/** What parts the cells of the tables that `text` starts with: a blank for any run of them, and 0
 * if there is no table. */
char tr_find_separator(tr_str text);
