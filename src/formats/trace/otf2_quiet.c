#include "formats/trace/otf2_quiet.h"

#if TR_HAVE_OTF2
#include <glib.h>
#include <otf2/otf2.h>

static OTF2_ErrorCode say_nothing(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *file,
                                  G_GNUC_UNUSED uint64_t line, G_GNUC_UNUSED const char *function,
                                  OTF2_ErrorCode code, G_GNUC_UNUSED const char *format,
                                  G_GNUC_UNUSED va_list arguments)
{
    return code;
}

void tr_otf2_keep_quiet(void)
{
    static gsize is_quiet;
    if (g_once_init_enter(&is_quiet)) {
        OTF2_Error_RegisterCallback(say_nothing, NULL);
        g_once_init_leave(&is_quiet, true);
    }
}
#endif
