#include "base/cancel.h"

#include <glib.h>

static const int *watched;

bool tr_is_cancelled(void)
{
    return watched && g_atomic_int_get(watched);
}

void tr_watch_cancel_flag(const int *flag)
{
    watched = flag;
}
