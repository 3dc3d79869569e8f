/* Draws a chart description. One layout serves every output format. */
#pragma once

#include "data/result/chart.h"
#include "render/chart/canvas.h"

bool tr_render_chart(tr_sink *out, const tr_chart *chart, tr_image_format format, GError **error);
