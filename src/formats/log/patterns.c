#include "formats/log/patterns.h"

#include "base/stream.h"

enum { MAX_RULES = 1000, TABLE = 1 };

typedef struct {
    tr_patterns *made;
    guint leading; /* the rules that are no timers, which come first */
    bool keeps_last, has_table;
} parser;

static bool require_field(const tr_template *t, const char *key, const char *field, GError **error)
{
    return tr_template_has(t, field) ||
           tr_fail(error, TR_ERROR_INPUT, "a '%s' pattern needs the field {%s}", key, field);
}

/* "figure NAME [UNIT]:higher", where the name may tell the rest. */
static bool parse_figure(parser *p, const char *key, tr_merit *merit, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^figure\\s+(.+?)\\s*(?:\\[(.*)\\])?\\s*(?::\\s*(higher|lower))?()$", key, 0, 0);
    if (g_strv_length(parts) < 5 || strcmp(parts[1], "time") == 0)
        return tr_fail(
            error, TR_ERROR_INPUT,
            "expected 'figure NAME [UNIT]:higher = PATTERN', with a name other than time");
    merit->name = g_string_chunk_insert(p->made->texts, parts[1]);
    merit->unit = g_string_chunk_insert(p->made->texts, parts[2]);
    merit->better = !*parts[3]         ? tr_meaning_of(parts[1], parts[2]).better
                    : *parts[3] == 'h' ? TR_BETTER_HIGHER
                                       : TR_BETTER_LOWER;
    return true;
}

static bool require_time(const tr_template *t, const char *key, GError **error)
{
    return tr_template_has(t, "own") || require_field(t, key, "time", error);
}

static bool describe_rule(parser *p, const char *key, const tr_template *t, tr_rule *rule,
                          GError **error)
{
    static const char *const KEYS[] = {"program", "start",     "setting", "timer",
                                       "total",   "figure",    "table",   "end",
                                       "failure", "separator", "repeats", "unit"};
    if (strcmp(key, "start") == 0) {
        rule->does = TR_STARTS;
    } else if (strcmp(key, "setting") == 0) {
        rule->does = TR_EARLY | TR_LATE;
    } else if (strcmp(key, "failure") == 0) {
        rule->does = TR_FAILS;
    } else if (strcmp(key, "table") == 0) {
        *rule = (tr_rule){rule->template, TR_TELLS, .opens = TABLE};
        p->has_table = true;
    } else if (strcmp(key, "end") == 0) {
        *rule = (tr_rule){rule->template, TR_CLOSES, TABLE};
    } else if (strcmp(key, "timer") == 0) {
        *rule = (tr_rule){rule->template, p->has_table ? 0 : TR_TELLS, p->has_table ? TABLE : 0};
        return require_field(t, key, "region", error) && require_time(t, key, error);
    } else if (strcmp(key, "total") == 0) {
        rule->does = TR_TELLS;
        p->made->dialect.needs_whole = true;
        return require_field(t, key, "time", error);
    } else if (g_str_has_prefix(key, "figure")) {
        rule->does = TR_TELLS;
        return parse_figure(p, key, &rule->merit, error) &&
               require_field(t, "figure", "value", error);
    } else {
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
            g_ptr_array_add(known, (char *)KEYS[i]);
        return tr_fail_unknown(error, "key", key, known);
    }
    return true;
}

static bool add_rule(parser *p, const char *key, const char *text, GError **error)
{
    g_autoptr(tr_template) t = tr_template_new(text, error);
    tr_rule rule = {text};
    if (!t || !tr_template_compile(t, error) || !describe_rule(p, key, t, &rule, error))
        return false;
    if (p->made->rules->len == MAX_RULES)
        return tr_fail(error, TR_ERROR_INPUT, "more patterns than the limit of %d", MAX_RULES);
    /* A line gives one timer, and the whole run's often looks like any other. */
    GArray *rules = p->made->rules;
    guint place = strcmp(key, "timer") == 0 ? rules->len : p->leading++;
    g_array_insert_val(rules, place, rule);
    return true;
}

static bool take_entry(parser *p, const char *key, const char *value, GError **error)
{
    tr_dialect *dialect = &p->made->dialect;
    if (strcmp(key, "program") == 0) {
        dialect->program = value;
    } else if (strcmp(key, "separator") == 0) {
        dialect->separator = value;
    } else if (strcmp(key, "unit") == 0) {
        dialect->unit_seconds = tr_unit_seconds(value);
        return dialect->unit_seconds > 0 ||
               tr_fail(error, TR_ERROR_INPUT, "'%s' is no unit of time, such as s or ms", value);
    } else if (strcmp(key, "repeats") == 0) {
        p->keeps_last = strcmp(value, "last") == 0;
        return p->keeps_last || strcmp(value, "add") == 0 ||
               tr_fail(error, TR_ERROR_INPUT, "repeats is 'add' or 'last', not '%s'", value);
    } else {
        return add_rule(p, key, value, error);
    }
    return true;
}

static bool take_line(parser *p, tr_str line, GError **error)
{
    line = tr_str_trim(line);
    if (line.size == 0 || *line.at == '#')
        return true;
    if (!g_utf8_validate_len(line.at, line.size, NULL))
        return tr_fail(error, TR_ERROR_INPUT, "the line is not UTF-8");
    tr_str value = line, key = tr_str_trim(tr_str_take_until(&value, '='));
    value = tr_str_trim(value);
    if (value.size == 0)
        return tr_fail(error, TR_ERROR_INPUT, "expected 'KEY = PATTERN', found '%.*s'",
                       TR_STR_ARG(line));
    g_autofree char *name = tr_str_dup(key);
    char *text = g_string_chunk_insert_len(p->made->texts, value.at, (gssize)value.size);
    return take_entry(p, name, g_strdelimit(text, "\t", ' '), error);
}

tr_patterns *tr_patterns_read(const char *path, GError **error)
{
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    if (!in)
        return NULL;
    g_autoptr(tr_patterns) made = g_new(tr_patterns, 1);
    *made = (tr_patterns){{TR_PATTERNS_FORMAT, "program"},
                          g_array_new(true, true, sizeof(tr_rule)),
                          g_string_chunk_new(1024)};
    parser p = {made};
    for (tr_str line; tr_stream_line(in, &line);)
        if (!take_line(&p, line, error)) {
            tr_stream_blame(in, error);
            return NULL;
        }
    if (!tr_stream_ok(in, error))
        return NULL;
    if (!made->dialect.needs_whole && p.leading == made->rules->len) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "%s: expected a 'timer' or a 'total' pattern",
                    path);
        return NULL;
    }
    for (guint i = 0; p.keeps_last && i < made->rules->len; i++)
        g_array_index(made->rules, tr_rule, i).does |= TR_REPLACES;
    made->dialect.rules = (const tr_rule *)(void *)made->rules->data;
    return g_steal_pointer(&made);
}

void tr_patterns_free(tr_patterns *p)
{
    g_array_unref(p->rules);
    g_string_chunk_free(p->texts);
    g_free(p);
}

bool tr_patterns_find(tr_patterns **out, const char *named, const char *const *inputs, size_t count,
                      GError **error)
{
    g_autofree char *path = g_strdup(named);
    for (size_t i = 0; !path && i <= count; i++) {
        const char *input = i < count ? inputs[i] : ".";
        g_autofree char *folder =
            g_file_test(input, G_FILE_TEST_IS_DIR) ? g_strdup(input) : g_path_get_dirname(input);
        path = g_build_filename(folder, TR_PATTERNS_FILE, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_clear_pointer(&path, g_free);
    }
    *out = path ? tr_patterns_read(path, error) : NULL;
    return *out || !path;
}
