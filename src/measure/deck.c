#include "measure/deck.h"

#include "base/json.h"
#include "base/stream.h"

enum { MAX_SETTINGS = 5000, MAX_LEVELS = 16 };

typedef struct {
    GArray *settings;
    GString *prefix;
    bool in_namelist;
    size_t levels; /* of blocks that are told by their indentation */
    struct {
        size_t indent, prefix_size;
    } level[MAX_LEVELS];
} parser;

static tr_str bare(tr_str text)
{
    text = tr_str_trim(text);
    while (text.size > 0 && strchr(",; \t", text.at[text.size - 1]))
        text.size--;
    bool is_quoted = text.size > 1 && strchr("\"'", *text.at) && text.at[text.size - 1] == *text.at;
    return is_quoted ? (tr_str){text.at + 1, text.size - 2} : text;
}

/* The first of `marks` outside quotes, or the end. */
static const char *find_unquoted(tr_str text, const char *marks)
{
    const char *p = text.at;
    for (char quote = 0; p < text.at + text.size && (quote || !*p || !strchr(marks, *p)); p++)
        quote = (char)(*p == quote ? 0 : !quote && (*p == '"' || *p == '\'') ? *p : quote);
    return p;
}

static void add_setting(parser *p, tr_str line, size_t indent)
{
    const char *end = line.at + line.size, *sign = find_unquoted(line, "=:"),
               *blank = find_unquoted(line, " \t");
    sign = sign < end ? sign : blank;
    tr_str key = bare(tr_str_between(line.at, sign)),
           value = bare(tr_str_between(sign + (sign < end), end));
    if (key.size == 0 || !(g_ascii_isalpha(*key.at) || *key.at == '_'))
        return;
    size_t size = p->prefix->len;
    g_string_append_len(p->prefix, key.at, (gssize)key.size);
    if (sign < end && (value.size == 0 || tr_str_is(value, "{")) && p->levels < MAX_LEVELS) {
        p->level[p->levels].indent = indent;
        p->level[p->levels++].prefix_size = size;
        g_string_append_c(p->prefix, '.');
        return;
    }
    g_autofree char *text = tr_str_dup(value);
    if (*text)
        tr_pairs_set(p->settings, p->prefix->str, text);
    g_string_truncate(p->prefix, size);
}

/* Fortran puts any number of them on a line: "&mesh nx=64, v=1,2,3 /". */
static void add_namelist(parser *p, tr_str rest)
{
    if (tr_str_skip(&rest, "&")) {
        tr_str name = tr_str_take_word(&rest);
        g_string_append_c(
            g_string_append_len(g_string_truncate(p->prefix, 0), name.at, (gssize)name.size), '.');
    }
    const char *end = find_unquoted(rest, "/"), *start = rest.at;
    p->in_namelist = end == rest.at + rest.size && g_ascii_strcasecmp(p->prefix->str, "end.") != 0;
    for (const char *sign = find_unquoted(tr_str_between(start, end), "="); sign < end;) {
        const char *next = find_unquoted(tr_str_between(sign + 1, end), "="), *stop = next;
        while (next < end && stop > sign + 1 && stop[-1] == ' ')
            stop--;
        while (next < end && stop > sign + 1 && !strchr(", \t", stop[-1]))
            stop--;
        add_setting(p, tr_str_between(start, stop), 0);
        start = stop;
        sign = next;
    }
    if (!p->in_namelist)
        g_string_truncate(p->prefix, 0);
}

static void read_line(parser *p, tr_str raw)
{
    tr_str line = tr_str_trim(tr_str_between(raw.at, find_unquoted(raw, "#!")));
    size_t indent = (size_t)(line.at - raw.at);
    if (line.size == 0 || *line.at == ';')
        return;
    while (p->levels > 0 && indent <= p->level[p->levels - 1].indent)
        g_string_truncate(p->prefix, p->level[--p->levels].prefix_size);
    if (p->levels == 0 && (p->in_namelist || *line.at == '&')) {
        add_namelist(p, line);
        return;
    }
    if (p->levels > 0 || !strchr("[<", *line.at)) {
        add_setting(p, line, indent);
        return;
    }
    tr_str name = {line.at + 1, line.size - 1};
    name = tr_str_trim(tr_str_between(name.at, find_unquoted(name, "]>")));
    g_string_append(
        g_string_append_len(g_string_truncate(p->prefix, 0), name.at, (gssize)name.size),
        name.size > 0 ? "." : "");
}

/* An array is one setting, as it was written. */
static void add_json(GArray *settings, const tr_json_doc *doc)
{
    struct {
        const tr_json *end;
        size_t prefix_size;
    } open[MAX_LEVELS] = {{tr_json_next(tr_json_root(doc)), 0}};
    g_autoptr(GString) name = g_string_new(NULL);
    size_t level = 0;
    for (const tr_json *key = tr_json_root(doc) + 1;
         key < open[0].end && settings->len <= MAX_SETTINGS;) {
        while (key >= open[level].end)
            level--;
        g_string_append(g_string_truncate(name, open[level].prefix_size), key->string);
        const tr_json *value = key + 1;
        key = tr_json_next(value);
        if (value->type == TR_JSON_OBJECT && level + 1 < MAX_LEVELS) {
            open[++level].end = key;
            open[level].prefix_size = g_string_append_c(name, '.')->len;
            key = value + 1;
            continue;
        }
        g_autoptr(GString) text = g_string_new(NULL);
        for (const tr_json *item = value; item < key; item++)
            if (item->type < TR_JSON_ARRAY)
                g_string_append_len(g_string_append(text, text->len > 0 ? ", " : ""),
                                    tr_json_text(doc, item).at,
                                    (gssize)tr_json_text(doc, item).size);
        tr_pairs_set(settings, name->str, text->str);
    }
}

bool tr_read_deck(const char *path, GArray *settings, GError **error)
{
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    g_autoptr(GString) prefix = g_string_new(NULL);
    parser p = {settings, prefix};
    tr_str text;
    if (!in || !tr_stream_rest(in, &text, error))
        return false;
    tr_str start = tr_str_trim(text);
    g_autoptr(tr_json_doc) doc = tr_str_skip(&start, "{") ? tr_json_parse(text, path, NULL) : NULL;
    if (doc)
        add_json(settings, doc);
    bool is_text = !memchr(text.at, '\0', text.size);
    while (!doc && is_text && text.size > 0 && settings->len <= MAX_SETTINGS)
        read_line(&p, tr_str_take_until(&text, '\n'));
    return (is_text && settings->len <= MAX_SETTINGS) ||
           tr_fail(error, TR_ERROR_INPUT, "%s: an input deck is text, with at most %d settings",
                   path, MAX_SETTINGS);
}
