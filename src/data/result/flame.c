#include "data/result/flame.h"

static void clear_frame(void *frame)
{
    g_free(((tr_frame *)frame)->tip);
}

tr_flame *tr_flame_empty(bool differential)
{
    tr_flame *flame = g_new(tr_flame, 1);
    *flame = (tr_flame){.differential = differential,
                        .frames = g_array_new(false, false, sizeof(tr_frame))};
    g_array_set_clear_func(flame->frames, clear_frame);
    return flame;
}

void tr_flame_free(tr_flame *flame)
{
    g_free(flame->title);
    g_free(flame->subtitle);
    g_array_unref(flame->frames);
    g_free(flame);
}
