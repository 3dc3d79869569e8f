/* PNG for pictures of flat colour. A general encoder visits every byte of a chart several times,
 * which took a fifth of the time of analysing 1,000 runs; this one skips what does not change. */
#pragma once

#include <glib.h>
#include <stdint.h>

/** `pixels` are 0x..RRGGBB, row after row. */
void tr_append_png(GString *out, const uint32_t *pixels, uint32_t width, uint32_t height,
                   uint32_t dots_per_inch);
