#include "formats/profile/caliper/syntax.h"

bool tr_cali_parse_ids(tr_str list, GArray *ids, GError **error)
{
    const char *end = list.at ? list.at + list.size : NULL;
    guint count = 0;
    for (const char *p = list.at; list.size > 0; p++) {
        if (count == ids->len)
            g_array_set_size(ids, count + 1);
        p = tr_cali_scan_id(p, end, &g_array_index(ids, uint64_t, count++));
        if (p == end)
            break;
        if (!p || *p != '=')
            return tr_fail(error, TR_ERROR_INPUT, "expected node ids, found '%.*s'",
                           TR_STR_ARG(list));
    }
    if (count < ids->len)
        g_array_set_size(ids, count);
    return true;
}

tr_str tr_cali_unescape(tr_str text, GString *scratch)
{
    if (!memchr(text.at, '\\', text.size))
        return text;
    g_string_truncate(scratch, 0);
    for (size_t i = 0; i < text.size; i++) {
        bool escaped = text.at[i] == '\\' && i + 1 < text.size;
        i += escaped;
        g_string_append_c(scratch, escaped && text.at[i] == 'n' ? '\n' : text.at[i]);
    }
    return (tr_str){scratch->str, scratch->len};
}
