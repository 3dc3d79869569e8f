#include "analysis/runs/where.h"

#include "analysis/runs/keys.h"
#include "base/number.h"
#include "base/pattern.h"

struct tr_condition {
    char *text, *key, *value;
    char **choices; /* the value, split at commas */
    double number;
    tr_pattern *pattern;
    bool less, equal, greater, negated;
};

static bool parse_operand(tr_condition *c, char sign, GError **error)
{
    if ((c->less || c->greater) && !tr_parse_number(tr_str_of(c->value), &c->number))
        return tr_fail(error, TR_ERROR_USAGE, "in '%s': '%s' is not a number", c->text, c->value);
    if (sign == '~' && !(c->pattern = tr_pattern_new(c->value, TR_MATCH_ANYWHERE, error)))
        return false;
    c->choices = g_strsplit(c->value, ",", -1);
    for (char **choice = c->choices; *choice; choice++)
        g_strstrip(*choice);
    return true;
}

tr_condition *tr_condition_new(const char *text, const GPtrArray *runs, GError **error)
{
    const char *sign = strpbrk(text, "=!<>~");
    if (!sign || sign == text || (*sign == '!' && sign[1] != '=')) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "'%s' is not a condition; write KEY=VALUE, or use one of != < <= > >= ~", text);
        return NULL;
    }
    bool doubled = sign[1] == '=' && *sign != '~';
    g_autoptr(tr_condition) c = g_new(tr_condition, 1);
    *c = (tr_condition){
        .text = g_strdup(text),
        .key = g_strstrip(g_strndup(text, (size_t)(sign - text))),
        .value = g_strstrip(g_strdup(sign + 1 + doubled)),
        .less = *sign == '<',
        .greater = *sign == '>',
        .equal = doubled,
        .negated = *sign == '!',
    };
    bool ok = tr_require_key(runs, c->key, error) && parse_operand(c, *sign, error);
    return ok ? g_steal_pointer(&c) : NULL;
}

void tr_condition_free(tr_condition *c)
{
    g_free(c->text);
    g_free(c->key);
    g_free(c->value);
    g_strfreev(c->choices);
    g_clear_pointer(&c->pattern, tr_pattern_free);
    g_free(c);
}

const char *tr_condition_key(const tr_condition *c)
{
    return c->key;
}

/* Numbers are equal in any spelling, but an untyped "1.10" may be a version, so it is only text. */
static bool equals(const tr_meta *meta, const char *text)
{
    double number = NAN;
    bool numeric = meta->typed || (!strchr(meta->text, '.') && fabs(meta->number) < 0x1p53);
    if (numeric && tr_parse_number(tr_str_of(text), &number))
        return number == meta->number;
    g_autofree char *trimmed = g_strstrip(g_strdup(meta->text));
    return strcmp(trimmed, text) == 0;
}

bool tr_condition_holds(const tr_condition *c, const tr_run *run)
{
    const tr_meta *meta = tr_run_meta(run, c->key);
    if (!meta)
        return c->negated;
    if (c->pattern)
        return tr_pattern_matches(c->pattern, meta->text);
    if (c->less || c->greater)
        return (c->less && meta->number < c->number) || (c->greater && meta->number > c->number) ||
               (c->equal && meta->number == c->number);
    bool found = equals(meta, c->value);
    for (char **choice = c->choices; *choice && !found; choice++)
        found = equals(meta, *choice);
    return found != c->negated;
}

bool tr_condition_unmet(const tr_condition *c, const GPtrArray *runs, GError **error)
{
    g_autoptr(GPtrArray) values = tr_key_values(runs, c->key);
    g_autofree char *found = tr_describe_values(values);
    return tr_fail(error, TR_ERROR_USAGE, "no run has %s; %s is %s", c->text, c->key, found);
}

static bool keep_matching(GPtrArray *runs, const tr_condition *condition, GError **error)
{
    guint kept = 0;
    for (guint i = 0; i < runs->len; i++) {
        tr_run *run = runs->pdata[i];
        if (tr_condition_holds(condition, run)) {
            runs->pdata[i] = runs->pdata[kept];
            runs->pdata[kept++] = run;
        }
    }
    if (condition->pattern && !tr_pattern_ok(condition->pattern, error))
        return false;
    if (kept == 0)
        return tr_condition_unmet(condition, runs, error);
    g_ptr_array_set_size(runs, (int)kept);
    return true;
}

bool tr_keep_runs(GPtrArray *runs, const GPtrArray *conditions, GError **error)
{
    g_autoptr(GPtrArray) parsed = g_ptr_array_new_with_free_func((GDestroyNotify)tr_condition_free);
    for (size_t i = 0; i < conditions->len; i++) {
        tr_condition *condition = tr_condition_new(conditions->pdata[i], runs, error);
        if (!condition)
            return false;
        g_ptr_array_add(parsed, condition);
    }
    for (size_t i = 0; i < parsed->len; i++)
        if (!keep_matching(runs, parsed->pdata[i], error))
            return false;
    return true;
}
