#include "formats/log/template.h"

#include <math.h>

#include "base/number.h"
#include "data/vocabulary/units.h"

#define NUMBER                                                                                     \
    "(?<![\\d.])(?>[-+]?(?:\\d{1,3}(?:,\\d{3})+(?!\\d)|\\d+|(?=\\.\\d))(?:\\.\\d*)?"               \
    "(?:[eEdD][-+]?\\d+)?(?!,\\d\\d?(?![\\d.,])))"
#define CLOCK "(?>\\d+(?::\\d\\d){1,2}(?:\\.\\d+)?)"
#define SPAN "(?>(?:\\d+[dhm](?![a-z]) ?)+(?:[\\d.]+(?=s))?)"

struct tr_template {
    GString *expression, *cue;
    GPtrArray *names;
    GRegex *regex;
    int groups[TR_MAX_FIELDS];
};

static bool is_among(const char *name, const char *const *names)
{
    return g_strv_contains(names, name);
}

static const char *syntax_of(const char *name, bool is_last)
{
    static const char *const TIMES[] = {"time",    "min",     "max", "own",
                                        "own_min", "own_max", "cpu", NULL};
    static const char *const NUMBERS[] = {"#",       "calls", "value", "rank", "ranks",
                                          "threads", "gpus",  "nodes", NULL};
    if (!*name)
        return ".*?";
    if (is_among(name, TIMES))
        return CLOCK "|" SPAN "|" NUMBER "|\\*{3,}+";
    if (is_among(name, NUMBERS) || *name == '_')
        return NUMBER;
    if (is_among(name, (const char *const[]){"region", "parent", "timer", NULL}))
        return is_last ? "\\S.*(?<=\\S)" : "\\S.*?(?<=\\S)";
    if (strcmp(name, "indent") == 0)
        return "[\\s|+`*.>-]*+";
    return is_last ? "[^\\s,;]+" : "\\S+?";
}

/* What follows the brace that closes the one at `at`, or NULL. */
static const char *skip_field(const char *at)
{
    for (int depth = 0; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '{')
            depth++;
        else if (*at == '}' && --depth == 0)
            return at + 1;
    }
    return NULL;
}

static bool is_field(const char *at)
{
    return at[0] == '{' && at[1] != '{';
}

static const char *add_field(tr_template *t, const char *at, GError **error)
{
    const char *next = skip_field(at);
    if (!next || t->names->len == TR_MAX_FIELDS) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT,
                    next ? "a pattern has too many fields"
                         : "a '{' is not closed; write '{{' for the brace itself");
        return NULL;
    }
    tr_str own = tr_str_between(at + 1, next - 1);
    g_autofree char *name = tr_str_dup(tr_str_trim(tr_str_take_until(&own, ':')));
    tr_str syntax = own.size > 0 ? own : tr_str_of(syntax_of(name, !*next));
    if (*name && *name != '#') {
        g_string_append_printf(t->expression, "(?<f%u>", t->names->len);
        g_ptr_array_add(t->names, g_steal_pointer(&name));
    } else {
        g_string_append(t->expression, "(?:");
    }
    g_string_append_c(g_string_append_len(t->expression, syntax.at, (gssize)syntax.size), ')');
    return next;
}

/* Takes text up to a field, or to blanks that stand for any number of them. */
static const char *add_literal(tr_template *t, const char *at)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (*at && !is_field(at) && !(*at == ' ' && (at[1] == ' ' || is_field(at + 1)))) {
        g_string_append_c(text, *at);
        at += *at == '{' ? 2 : 1;
    }
    g_autofree char *escaped = g_regex_escape_string(text->str, (int)text->len);
    g_string_append(t->expression, escaped);
    if (text->len > t->cue->len)
        g_string_assign(t->cue, text->str);
    return at;
}

tr_template *tr_template_new(const char *text, GError **error)
{
    g_autoptr(tr_template) t = g_new(tr_template, 1);
    *t = (tr_template){g_string_new(g_str_has_prefix(text, "{indent") ? "" : "\\s*+"),
                       g_string_new(NULL), g_ptr_array_new_with_free_func(g_free)};
    bool follows_value = false; /* two values need a blank between them */
    for (const char *at = text; *at;) {
        if (*at == ' ') {
            at += strspn(at, " ");
            bool parts = follows_value && is_field(at) && !strchr("}:", at[1]);
            g_string_append(t->expression, parts ? "\\s++" : "\\s*+");
        }
        follows_value = is_field(at) && !strchr("}:", at[1]) && !g_str_has_prefix(at, "{indent");
        at = is_field(at) ? add_field(t, at, error) : add_literal(t, at);
        if (!at)
            return NULL;
    }
    return g_steal_pointer(&t);
}

void tr_template_free(tr_template *t)
{
    g_string_free(t->expression, true);
    g_string_free(t->cue, true);
    g_ptr_array_unref(t->names);
    g_clear_pointer(&t->regex, g_regex_unref);
    g_free(t);
}

bool tr_template_compile(tr_template *t, GError **error)
{
    if (t->regex)
        return true;
    t->regex = g_regex_new(t->expression->str, G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
    for (guint i = 0; t->regex && i < t->names->len; i++) {
        char group[16];
        g_snprintf(group, sizeof group, "f%u", i);
        t->groups[i] = g_regex_get_string_number(t->regex, group);
    }
    return t->regex ||
           tr_fail(error, TR_ERROR_INPUT, "what follows a field's ':' is no regular expression");
}

tr_str tr_template_cue(const tr_template *t)
{
    return (tr_str){t->cue->str, t->cue->len};
}

bool tr_template_has(const tr_template *t, const char *field)
{
    return g_ptr_array_find_with_equal_func(t->names, field, g_str_equal, NULL);
}

bool tr_template_match(tr_template *t, tr_str line, size_t start, tr_match *match)
{
    g_autoptr(GMatchInfo) info = NULL;
    if (!tr_template_compile(t, NULL) ||
        !g_regex_match_full(t->regex, line.at, (gssize)line.size, (int)start, 0, &info, NULL))
        return false;
    int from = 0, to = 0;
    g_match_info_fetch_pos(info, 0, &from, &to);
    match->line = line;
    match->end = (size_t)to;
    match->count = 0;
    for (guint i = 0; i < t->names->len; i++)
        if (g_match_info_fetch_pos(info, t->groups[i], &from, &to) && from >= 0 && from <= to)
            match->fields[match->count++] =
                (tr_capture){t->names->pdata[i], tr_str_between(line.at + from, line.at + to)};
    return true;
}

tr_str tr_match_text(const tr_match *match, const char *field)
{
    for (size_t i = 0; i < match->count; i++)
        if (strcmp(match->fields[i].name, field) == 0)
            return match->fields[i].text;
    return (tr_str){0};
}

static double number_in(tr_str text)
{
    char plain[64];
    size_t size = 0;
    double value = 0;
    if (text.size == 0 || text.size > sizeof plain)
        return NAN;
    if (*text.at == '*')
        return INFINITY;
    for (size_t i = 0; i < text.size; i++)
        if (text.at[i] != ',')
            plain[size++] = (char)(g_ascii_tolower(text.at[i]) == 'd' ? 'e' : text.at[i]);
    return tr_parse_number(tr_str_trim((tr_str){plain, size}), &value) ? value : NAN;
}

double tr_match_number(const tr_match *match, const char *field)
{
    return number_in(tr_match_text(match, field));
}

static double seconds_in_parts(tr_str text)
{
    double seconds = 0, part = 0;
    for (const char *at = text.at, *end = at + text.size; at < end; at++) {
        if (*at == ' ')
            continue;
        at = tr_scan_number(at, end, &part);
        if (!at)
            return NAN;
        if (at == end || *at == 's')
            return seconds + part;
        if (*at == ':')
            seconds = 60 * (seconds + part);
        else
            seconds += part * (*at == 'd' ? 86400 : *at == 'h' ? 3600 : 60);
    }
    return seconds;
}

/* In "1.5 min 0.3 max 2.0", "min" is no unit. */
static double unit_at(tr_str rest)
{
    rest = tr_str_trim(rest);
    size_t size = 0;
    while (size < rest.size && (g_ascii_isalpha(rest.at[size]) || (guchar)rest.at[size] > 127))
        size++;
    if (size == 0 || size > 16)
        return 0;
    g_autofree char *word = g_strndup(rest.at, size);
    tr_str after = tr_str_trim((tr_str){rest.at + size, rest.size - size});
    bool is_label = after.size > 0 && (strchr(":=", *after.at) || g_ascii_isdigit(*after.at));
    return is_label && g_ascii_strcasecmp(word, "min") == 0 ? 0 : tr_unit_seconds(word);
}

double tr_match_seconds(const tr_match *match, const char *field, double usual_seconds)
{
    tr_str text = tr_match_text(match, field);
    if (text.size == 0)
        return NAN;
    double number = number_in(text);
    if (isnan(number))
        return seconds_in_parts(text);
    double unit = unit_at(tr_str_between(text.at + text.size, match->line.at + match->line.size));
    return number * (unit > 0 ? unit : usual_seconds);
}
