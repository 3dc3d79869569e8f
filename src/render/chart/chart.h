/* Draws a chart description. One layout serves every output format. */
#pragma once

#include "render/chart/canvas.h"
#include "study/chart.h"

bool tr_render_chart(tr_sink *out, const tr_chart *chart, tr_image_format format, GError **error);
