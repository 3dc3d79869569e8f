/* What the readers of an assessment's evidence share. */
#pragma once

#include "data/assess/evidence.h"
#include "formats/reader.h"

/** The number at the start of `text`, past any blanks; NaN if there is none, or it is infinite. */
double tr_leading_number(tr_str text);
