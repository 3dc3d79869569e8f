/* The dashed lines that mark a threshold or a step. */
#pragma once

#include "render/chart/marks.h"

void tr_draw_guides(const tr_plot *plot);
