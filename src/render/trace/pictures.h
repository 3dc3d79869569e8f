/* The two pictures of a trace that the chart renderer cannot draw. */
#pragma once

#include "data/result/timeline.h"
#include "render/chart/canvas.h"

bool tr_render_timeline(tr_sink *out, const tr_timeline *timeline, tr_image_format format,
                        GError **error);
bool tr_render_matrix(tr_sink *out, const tr_matrix *matrix, tr_image_format format,
                      GError **error);
