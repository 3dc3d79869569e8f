#include "base/secrets_json.h"

#include "base/json_writer.h"
#include "base/secrets.h"

typedef struct {
    const tr_json *value; /* a text or a number, or a command: a list of texts */
    const char *name;     /* of the member that it is, or NULL */
} field;

typedef struct {
    const tr_json *value;
    const char *text; /* interned */
} change;

static bool is_command(const char *name, const tr_json *value)
{
    bool is_list = g_strcmp0(name, "command") == 0 && value->type == TR_JSON_ARRAY;
    for (const tr_json *word = value + 1; is_list && word < tr_json_next(value); word++)
        is_list = word->type == TR_JSON_STRING;
    return is_list;
}

/* Keys are texts too: an input deck's line may end up in one. */
static void name_members(const tr_json *root, const tr_json *object, const char **names)
{
    bool has_labels = g_strcmp0(names[object - root], "parameters") == 0;
    TR_JSON_EACH (key, object)
        if (object != root || key[1].type != TR_JSON_STRING) /* the root's "key" is no secret */
            names[key + 1 - root] = has_labels ? tr_name_as_label(key->string) : key->string;
}

/* A new array of field, in the order of the text. */
static GArray *list_fields(const tr_json *root, const tr_json *skipped)
{
    GArray *fields = g_array_new(false, false, sizeof(field));
    g_autofree const char **names = g_new0(const char *, (size_t)(tr_json_next(root) - root));
    for (const tr_json *at = root; at < tr_json_next(root);) {
        field f = {at, names[at - root]};
        bool is_words = is_command(f.name, at);
        if (at->type == TR_JSON_OBJECT && at != skipped)
            name_members(root, at, names);
        if (is_words || at->type == TR_JSON_STRING || (at->type == TR_JSON_NUMBER && f.name))
            g_array_append_val(fields, f);
        at = is_words || at == skipped ? tr_json_next(at) : at + 1;
    }
    return fields;
}

static const char **words_of(const tr_json *list)
{
    const char **words = g_new0(const char *, list->items.count + 1);
    for (size_t i = 0; i < list->items.count; i++)
        words[i] = list[1 + i].string;
    return words;
}

static bool learn_field(tr_secrets *known, const tr_json_doc *doc, field f)
{
    if (f.value->type == TR_JSON_ARRAY) {
        g_autofree const char **words = words_of(f.value);
        return tr_secrets_learn_words(known, words);
    }
    g_autofree char *text = tr_str_dup(tr_json_text(doc, f.value));
    return tr_secrets_learn(known, f.name, text);
}

static void add_change(GArray *changes, const tr_json_doc *doc, const tr_json *value,
                       const char *clean)
{
    if (!tr_str_is(tr_json_text(doc, value), clean))
        g_array_append_vals(changes, &(change){value, g_intern_string(clean)}, 1);
}

static void redact_field(GArray *changes, const tr_secrets *known, const tr_json_doc *doc, field f)
{
    if (f.value->type == TR_JSON_ARRAY) {
        g_autofree const char **words = words_of(f.value);
        g_auto(GStrv) clean = tr_redact_words(known, words);
        for (size_t i = 0; clean[i]; i++)
            add_change(changes, doc, f.value + 1 + i, clean[i]);
        return;
    }
    /* A measured number may hold a secret's digits by chance. */
    g_autofree char *text = tr_str_dup(tr_json_text(doc, f.value)),
                    *clean = tr_redact_setting(f.value->type == TR_JSON_STRING ? known : NULL,
                                               f.name, text);
    add_change(changes, doc, f.value, clean);
}

/* A new array of change, in the order of the text. */
static GArray *find_changes(const tr_json_doc *doc, const tr_json *skipped,
                            char *const *environment)
{
    g_autoptr(GArray) fields = list_fields(tr_json_root(doc), skipped);
    g_autoptr(tr_secrets) known = tr_secrets_new(environment);
    bool may_have_secrets = environment != NULL;
    for (size_t i = 0; i < fields->len; i++)
        may_have_secrets |= learn_field(known, doc, g_array_index(fields, field, i));
    GArray *changes = g_array_new(false, false, sizeof(change));
    for (size_t i = 0; may_have_secrets && i < fields->len; i++)
        redact_field(changes, known, doc, g_array_index(fields, field, i));
    return changes;
}

void tr_redact_json(tr_json_doc *doc, const tr_json *skipped)
{
    g_autoptr(GArray) changes = find_changes(doc, skipped, NULL);
    for (size_t i = 0; i < changes->len; i++) {
        change c = g_array_index(changes, change, i);
        *(tr_json *)c.value = (tr_json){TR_JSON_STRING, c.value->offset, .string = c.text};
    }
}

/* Where a scalar's text ends in the source. */
static size_t end_of(const tr_json_doc *doc, const char *source, const tr_json *value)
{
    if (value->type != TR_JSON_STRING)
        return value->offset + tr_json_text(doc, value).size;
    size_t at = value->offset + 1;
    while (source[at] != '"')
        at += source[at] == '\\' ? 2 : 1;
    return at + 1;
}

bool tr_redact_json_text(GString *text, char *const *environment)
{
    g_autoptr(tr_json_doc) doc = tr_json_parse_string(text, "", NULL);
    g_autoptr(GArray) changes = doc ? find_changes(doc, NULL, environment) : NULL;
    if (!changes || changes->len == 0)
        return false;
    g_autoptr(GString) clean = g_string_new(NULL);
    size_t copied = 0;
    for (size_t i = 0; i < changes->len; i++) {
        change c = g_array_index(changes, change, i);
        g_string_append_len(clean, text->str + copied, (gssize)(c.value->offset - copied));
        tr_json_put_text(&(tr_json_writer){.out = clean}, NULL, c.text);
        copied = end_of(doc, text->str, c.value);
    }
    g_string_assign(text, g_string_append(clean, text->str + copied)->str);
    return true;
}
