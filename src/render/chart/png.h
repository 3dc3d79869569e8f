/* PNG for pictures of flat colour. Cairo's writer tries five filters on each row and searches for
 * matches, which took a fifth of the time of analysing 1,000 runs; a chart needs neither. */
#pragma once

#include <glib.h>
#include <stdint.h>

/** `pixels` are 0x..RRGGBB, row after row. */
void tr_append_png(GString *out, const uint32_t *pixels, uint32_t width, uint32_t height,
                   uint32_t dots_per_inch);
