#include "ops/core/parse.h"

#include <math.h>

#include "base/number.h"

typedef struct {
    tr_request *request;
    char *const *next; /* the words that are left, up to a NULL */
    GHashTable *seen;  /* the options so far, if one that is not repeatable may come only once */
    bool wants_help;
} parser;

static const char *take(parser *p)
{
    return *p->next ? *p->next++ : NULL;
}

static bool parse_choice(const tr_option *option, const char *word, int *value, GError **error)
{
    g_auto(GStrv) choices = g_strsplit(option->value, "|", -1);
    for (int i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(choices[i], word) == 0) {
            *value = option->first + i;
            return true;
        }
    }
    return tr_fail(error, TR_ERROR_USAGE, "--%s takes %s, not '%s'", option->name, option->value,
                   word);
}

static bool parse_number(const tr_option *option, const char *word, double *value, GError **error)
{
    bool is_whole = option->kind == TR_OPTION_INTEGER;
    if (!word)
        return tr_fail(error, TR_ERROR_USAGE, "--%s needs %s", option->name, option->value);
    if (!tr_parse_number(tr_str_of(word), value) || (is_whole && *value != floor(*value)))
        return tr_fail(error, TR_ERROR_USAGE, "--%s takes a %s, not '%s'", option->name,
                       is_whole ? "whole number" : "number", word);
    if (option->min < option->max && (*value < option->min || *value > option->max))
        return tr_fail(error, TR_ERROR_USAGE, "--%s must be from %s to %s, not %s", option->name,
                       tr_number_exact(option->min).text, tr_number_exact(option->max).text, word);
    return true;
}

static bool continues_list(tr_option_greed greed, const char *word)
{
    if (greed == TR_ONE_WORD || !word || word[0] == '-')
        return false;
    return greed == TR_ALL_WORDS || !(strchr(word, '/') && g_file_test(word, G_FILE_TEST_EXISTS));
}

static bool apply(parser *p, const tr_option *option, const char *value, GError **error)
{
    void *target = tr_option_target(p->request, option);
    double number = 0;
    if (option->kind == TR_OPTION_FLAG) {
        *(bool *)target = true;
    } else if (option->kind == TR_OPTION_TEXT) {
        *(const char **)target = value;
    } else if (option->kind == TR_OPTION_LIST) {
        g_ptr_array_add(*(GPtrArray **)target, (char *)value);
        while (continues_list(option->greed, *p->next))
            g_ptr_array_add(*(GPtrArray **)target, (char *)take(p));
    } else if (tr_option_is_choice(option)) {
        return parse_choice(option, value, target, error);
    } else if (option->kind == TR_OPTION_INTEGER) {
        if (!parse_number(option, value, &number, error))
            return false;
        *(int *)target = (int)CLAMP(number, G_MININT, G_MAXINT);
    } else {
        for (int i = 0; i < MAX(option->count, 1); i++)
            if (!parse_number(option, i == 0 ? value : take(p), (double *)target + i, error))
                return false;
    }
    return true;
}

/* `value` is what was attached to the option's own word, or NULL. */
static bool take_option(parser *p, const tr_option *option, const char *word, const char *value,
                        GError **error)
{
    bool is_flag = option->kind == TR_OPTION_FLAG;
    if (p->seen && !is_flag && option->kind != TR_OPTION_LIST &&
        !g_hash_table_add(p->seen, (void *)option))
        return tr_fail(error, TR_ERROR_USAGE, "--%s can be given only once, as %s", option->name,
                       option->value);
    if (is_flag && value)
        return tr_fail(error, TR_ERROR_USAGE, "--%s takes no value", option->name);
    if (!is_flag && !value)
        value = take(p);
    if (!is_flag && !value)
        return tr_fail(error, TR_ERROR_USAGE, "%s needs a value", word);
    return apply(p, option, value, error);
}

static bool fail_unknown(const tr_request *request, const char *word, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    g_ptr_array_add(names, g_strdup("--help"));
    for (size_t i = 0; i < request->known->len; i++)
        g_ptr_array_add(names,
                        g_strconcat("--", g_array_index(request->known, tr_option, i).name, NULL));
    return tr_fail_unknown(error, "option", name, names);
}

/* No abbreviations: one would stop working once another option starts the same way. */
static bool parse_long(parser *p, const char *word, GError **error)
{
    const char *end = word + strcspn(word, "=");
    g_autofree char *name = g_strndup(word + 2, (size_t)(end - word) - 2);
    if (strcmp(name, "help") == 0) {
        p->wants_help = true;
        return !*end || tr_fail(error, TR_ERROR_USAGE, "--help takes no value");
    }
    const tr_option *option = tr_find_option(p->request, name);
    return option ? take_option(p, option, word, *end ? end + 1 : NULL, error)
                  : fail_unknown(p->request, word, error);
}

static const tr_option *find_letter(const GArray *known, char letter)
{
    for (size_t i = 0; i < known->len; i++)
        if (g_array_index(known, tr_option, i).letter == letter)
            return &g_array_index(known, tr_option, i);
    return NULL;
}

/* Letters may be joined, and the last may have its value attached: -qj4. */
static bool parse_letters(parser *p, const char *word, GError **error)
{
    for (const char *letter = word + 1; *letter; letter++) {
        const tr_option *option = find_letter(p->request->known, *letter);
        if (*letter == 'h')
            p->wants_help = true;
        else if (!option)
            return fail_unknown(p->request, word, error);
        else if (option->kind == TR_OPTION_FLAG)
            apply(p, option, NULL, error);
        else
            return take_option(p, option, word, letter[1] ? letter + 1 : NULL, error);
    }
    return true;
}

bool tr_parse_words(tr_request *request, char *const *words, bool *help, GError **error)
{
    /* In a shell the last one counts. A program that passes a list means all of it. */
    g_autoptr(GHashTable) seen = request->is_command_line ? NULL : g_hash_table_new(NULL, NULL);
    parser p = {request, words, seen};
    bool has_ended = false;
    for (const char *word = NULL; (word = take(&p));) {
        if (has_ended || word[0] != '-' || !word[1]) {
            g_ptr_array_add(request->inputs, (char *)word);
        } else if (strcmp(word, "--") == 0) {
            has_ended = true;
            request->options_ended = request->inputs->len;
        } else if (!(word[1] == '-' ? parse_long : parse_letters)(&p, word, error)) {
            return false;
        }
    }
    *help = p.wants_help;
    return true;
}

bool tr_set_option(tr_request *request, const char *name, const char *value, GError **error)
{
    const tr_option *option = tr_find_option(request, name);
    if (!option)
        return tr_fail(error, TR_ERROR_USAGE, "`%s` has no option '%s'", request->op->name, name);
    return apply(&(parser){request, (char *[]){NULL}}, option, tr_request_keep(request, value),
                 error);
}

/* A bare 0.05 could mean 5% as well as 0.05%. */
bool tr_parse_percent(const char *option, const char *text, double *share, GError **error)
{
    if (!text)
        return true;
    g_autofree char *plain = g_strdelimit(g_strstrip(g_strdup(text)), ",", '.');
    tr_str digits = tr_str_of(plain);
    bool has_sign = g_str_has_suffix(plain, "%");
    digits.size -= has_sign;
    if (!tr_parse_number(tr_str_trim(digits), share) || *share < 0 ||
        (!has_sign && *share > 0 && *share < 1))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--%s takes a percentage with its sign, such as 5%%, not '%s'", option,
                       text);
    *share /= 100;
    return true;
}

bool tr_parse_time(const char *option, const char *text, double *seconds, GError **error)
{
    *seconds = NAN;
    if (!text)
        return true;
    const char *unit = tr_scan_number(text, text + strlen(text), seconds);
    unit = unit ? unit + strspn(unit, " ") : NULL;
    *seconds *= !unit ? NAN : *unit ? tr_unit_seconds(unit) : 1;
    return (unit && (!*unit || tr_unit_seconds(unit) > 0) && isfinite(*seconds) && *seconds >= 0) ||
           tr_fail(error, TR_ERROR_USAGE, "--%s takes a time such as 1.5, 20ms or 300us, not '%s'",
                   option, text);
}
