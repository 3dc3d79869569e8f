#include "formats/json_profile.h"

#include "base/number.h"

bool tr_head_has_key(tr_str head, char opening, const char *key)
{
    head = tr_str_trim(head);
    if (head.size == 0 || *head.at != opening)
        return false;
    g_autofree char *quoted = g_strconcat("\"", key, "\"", NULL);
    const char *end = head.at + head.size;
    for (const char *p = head.at; (p = memmem(p, (size_t)(end - p), quoted, strlen(quoted)));) {
        p += strlen(quoted);
        tr_str rest = tr_str_trim(tr_str_between(p, end));
        if (tr_str_skip(&rest, ":"))
            return true;
    }
    return false;
}

void tr_add_json_metadata(tr_run *run, const tr_json_doc *doc, const tr_json *object,
                          const char *const *skipped)
{
    if (object->type != TR_JSON_OBJECT)
        return;
    TR_JSON_EACH (key, object) {
        const tr_json *value = key + 1;
        if (value->type == TR_JSON_NULL || value->type >= TR_JSON_ARRAY ||
            (value->type == TR_JSON_NUMBER && isnan(value->number)) ||
            (skipped && g_strv_contains(skipped, key->string)))
            continue;
        tr_str raw = tr_json_text(doc, value);
        g_autofree char *text = g_strndup(raw.at, raw.size);
        tr_metadata_add(&run->metadata, key->string, text, value->type == TR_JSON_NUMBER);
    }
}

/* Siblings that are still to be visited. */
typedef struct {
    const tr_json *next, *end;
    tr_node parent;
} level;

bool tr_visit_json_tree(const tr_json_doc *doc, const tr_json *top, tr_json_visitor *visit,
                        void *data, GError **error)
{
    g_autoptr(GArray) levels = g_array_new(false, false, sizeof(level));
    level first = {top + (top->type == TR_JSON_ARRAY), tr_json_next(top), TR_NO_NODE};
    g_array_append_val(levels, first);
    while (levels->len > 0) {
        level *deepest = &g_array_index(levels, level, levels->len - 1);
        const tr_json *node = deepest->next;
        tr_node row = deepest->parent;
        if (node == deepest->end) {
            g_array_set_size(levels, levels->len - 1);
            continue;
        }
        deepest->next = tr_json_next(node);
        if (!visit(data, node, &row, error))
            return tr_json_blame(doc, node, error);
        const tr_json *children = tr_json_get(node, "children", TR_JSON_ARRAY);
        if (children)
            g_array_append_vals(levels, &(level){children + 1, tr_json_next(children), row}, 1);
    }
    return true;
}

bool tr_check_version(const tr_json_doc *doc, int newest, GError **error)
{
    const tr_json *root = tr_json_root(doc),
                  *version = tr_json_get(root, "version", TR_JSON_NUMBER);
    if (!version || !(version->number >= 1))
        return tr_json_fail(error, doc, root, "expected a 'version' of 1 or more");
    return version->number <= newest ||
           tr_json_fail(
               error, doc, version,
               "the file has version %s, and this treering reads up to %d; use a newer one",
               tr_number_exact(version->number).text, newest);
}

bool tr_fail_other_json(GError **error, const tr_source *source, const char *key)
{
    return tr_fail(error, TR_ERROR_FOREIGN, "%s:1: JSON, but not a profile: it has no '%s'",
                   source->path, key);
}
