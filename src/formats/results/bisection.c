#include "formats/results/bisection.h"

#include "formats/json_profile.h"

bool tr_is_bisection(tr_str head)
{
    return tr_head_has_key(head, '{', "format") &&
           tr_str_holds(head, "\"" TR_BISECTION_FORMAT "\"");
}

tr_json_doc *tr_read_bisection(tr_stream *in, GError **error)
{
    g_autoptr(tr_json_doc) doc = tr_json_read(in, error);
    if (!doc || !tr_check_version(doc, TR_BISECTION_VERSION, error))
        return NULL;
    const tr_json *benchmarks = tr_json_get(tr_json_root(doc), "benchmarks", TR_JSON_ARRAY);
    if (benchmarks && benchmarks->items.count > 0)
        return g_steal_pointer(&doc);
    g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "%s: the bisection lacks its benchmarks",
                tr_stream_path(in));
    return NULL;
}
