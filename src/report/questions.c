#include "report/questions.h"

typedef struct {
    tr_answerer *answerer;
    void *data;
    GDestroyNotify free;
} offer;

static void free_offer(void *data)
{
    offer *o = data;
    if (o->free)
        o->free(o->data);
    g_free(o);
}

void tr_page_take_questions(tr_page *page)
{
    page->questions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_offer);
    page->cap = TR_SERVED_DATA_BYTES;
}

void tr_page_offer(tr_page *page, const char *name, tr_answerer *answerer, void *data,
                   GDestroyNotify free)
{
    offer o = {answerer, data, free};
    g_hash_table_insert(page->questions, g_strdup(name), g_memdup2(&o, sizeof o));
}

GBytes *tr_page_answer(const tr_page *page, const char *name, GString *question, GError **error)
{
    const offer *o = g_hash_table_lookup(page->questions, name);
    if (!o) {
        g_set_error_literal(error, TR_ERROR, TR_ERROR_USAGE, "this page has no such question");
        return NULL;
    }
    g_autoptr(tr_json_doc) doc = tr_json_parse_string(question, "question", error);
    if (!doc)
        return NULL;
    if (tr_json_root(doc)->type != TR_JSON_OBJECT) {
        g_set_error_literal(error, TR_ERROR, TR_ERROR_USAGE, "a question is a JSON object");
        return NULL;
    }
    g_autoptr(tr_notes) notes = tr_notes_new();
    g_autoptr(tr_page) answer = tr_page_new(NULL, notes);
    answer->cap = page->cap;
    if (!o->answerer(answer, o->data, tr_json_root(doc), error))
        return NULL;
    tr_page_put_names(answer, "notes", notes);
    return tr_page_pack(answer);
}
