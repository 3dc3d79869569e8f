#pragma once

#include "data/result/flame.h"
#include "render/chart/canvas.h"

/** The roots are at the bottom. The picture is as high as the tree is deep, up to a limit. */
bool tr_render_flame(tr_sink *out, const tr_flame *flame, tr_image_format format, GError **error);
