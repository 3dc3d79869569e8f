#include "formats/profile/kokkos/repair.h"

static void append_name(GString *out, tr_str name, bool quotes_are_escaped)
{
    g_string_append_c(out, '"');
    for (const char *p = name.at, *end = p + name.size; p < end; p++) {
        p += quotes_are_escaped && *p == '\\' && p + 1 < end && p[1] == '"';
        if (*p == '"' || *p == '\\' || (unsigned char)*p < ' ')
            g_string_append_printf(out, "\\u%04x", (unsigned)*p);
        else
            g_string_append_c(out, *p);
    }
    g_string_append_c(out, '"');
}

static void mend_line(GString *out, tr_str line)
{
    tr_str value = line, key = tr_str_trim(tr_str_take_until(&value, ':'));
    value = tr_str_trim(value);
    value.size -= value.size > 0 && value.at[value.size - 1] == ',';
    bool is_stack_name = tr_str_is(key, "\"name\"");
    bool is_text = value.size > 1 && *value.at == '"' && value.at[value.size - 1] == '"';
    g_string_append_len(out, line.at, value.at - line.at);
    if (is_text && (is_stack_name || tr_str_is(key, "\"kernel-name\"")))
        append_name(out, (tr_str){value.at + 1, value.size - 2}, is_stack_name);
    else if (value.size <= strlen("-nan") && !is_text &&
             (tr_str_holds(value, "nan") || tr_str_holds(value, "inf")))
        g_string_append(out, "NaN");
    else
        g_string_append_len(out, value.at, (gssize)value.size);
    const char *tail = value.at + value.size;
    g_string_append_c(g_string_append_len(out, tail, line.at + line.size - tail), '\n');
}

tr_kokkos_json *tr_kokkos_json_read(tr_stream *in, GError **error)
{
    tr_str text;
    if (!tr_stream_rest(in, &text, error))
        return NULL;
    g_autoptr(tr_kokkos_json) json = g_new0(tr_kokkos_json, 1);
    json->doc = tr_json_parse(text, tr_stream_path(in), NULL);
    if (!json->doc) {
        json->mended = g_string_sized_new(text.size);
        while (text.size > 0)
            mend_line(json->mended, tr_str_take_until(&text, '\n'));
        json->doc = tr_json_parse_string(json->mended, tr_stream_path(in), error);
    }
    return json->doc ? g_steal_pointer(&json) : NULL;
}

void tr_kokkos_json_free(tr_kokkos_json *json)
{
    g_clear_pointer(&json->doc, tr_json_free);
    if (json->mended)
        g_string_free(json->mended, true);
    g_free(json);
}
