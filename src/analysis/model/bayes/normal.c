#include "analysis/model/bayes/normal.h"

#include <glib.h>
#include <math.h>

static void *fill(void *unused G_GNUC_UNUSED)
{
    static tr_normal table[2 * TR_NORMAL_REACH * TR_NORMAL_STEPS + 2];
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        table[i].below = erfc((TR_NORMAL_REACH - (double)i / TR_NORMAL_STEPS) * M_SQRT1_2) / 2;
        if (i > 0)
            table[i - 1].density = (table[i].below - table[i - 1].below) * TR_NORMAL_STEPS;
    }
    return table;
}

const tr_normal *tr_normal_table(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, fill, NULL);
}
