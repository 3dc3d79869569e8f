#include "data/trace/team.h"

#include <string.h>

bool tr_team_agree(const tr_team *team, const GError *own, GError **error)
{
    g_autoptr(GArray) text = g_array_new(false, false, 1);
    if (own)
        g_array_append_vals(text, own->message, (guint)strlen(own->message) + 1);
    tr_team_gather(team, text);
    return text->len == 0 || tr_fail(error, own ? own->code : TR_ERROR_INPUT, "%s", text->data);
}
