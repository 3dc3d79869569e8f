/* The short ways into a JSON document; json.cpp has the parser. */
#include <math.h>

#include "base/json.h"

tr_json_doc *tr_json_read(tr_stream *in, GError **error)
{
    tr_str text;
    return in && tr_stream_rest(in, &text, error) ? tr_json_parse(text, tr_stream_path(in), error)
                                                  : NULL;
}

tr_json_doc *tr_json_parse_string(GString *source, const char *name, GError **error)
{
    size_t size = source->len;
    g_string_append_len(source, (char[TR_STREAM_PADDING]){0}, TR_STREAM_PADDING);
    g_string_truncate(source, size); /* which keeps the memory */
    return tr_json_parse((tr_str){source->str, size}, name, error);
}

const char *tr_json_string_in(const tr_json *object, const char *key)
{
    const tr_json *value = tr_json_get(object, key, TR_JSON_STRING);
    return value ? value->string : NULL;
}

double tr_json_number_in(const tr_json *object, const char *key)
{
    const tr_json *value = tr_json_get(object, key, TR_JSON_NUMBER);
    return value ? value->number : NAN;
}
