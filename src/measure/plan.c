#include "measure/plan.h"

#include "analysis/select/derive.h"
#include "base/number.h"
#include "base/secrets.h"
#include "base/text.h"
#include "data/profile/measure.h"

enum { MAX_CASES = 10000, LONGEST_NAME = 160 };

static void free_case(void *data)
{
    tr_case *c = data;
    g_free(c->name);
    g_array_unref(c->parameters);
    g_free(c);
}

static const char *value_of(const tr_case *c, const char *name, const char *output, GError **error)
{
    const char *value = strcmp(name, "output") == 0 ? output
                        : strcmp(name, "here") == 0 ? c->benchmark->folder
                                                    : tr_pairs_get(c->parameters, name);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; !value && i < c->parameters->len; i++)
        g_ptr_array_add(known, g_array_index(c->parameters, tr_pair, i).name);
    if (!value && !tr_fail_unknown(error, "parameter", name, known))
        g_prefix_error(error, "in {%s}, which is written {{%s}} if it is plain text: ", name, name);
    return value;
}

/* Other braces, as in ${HOME} or {print $1}, are the command's own. */
static char *fill(const tr_case *c, const char *text, const char *output, bool is_script,
                  GError **error)
{
    static const char LETTERS[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_";
    if (c->benchmark->is_literal)
        return g_strdup(text);
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *p = text; *p; p++) {
        size_t size = *p == '{' && !g_ascii_isdigit(p[1]) && (p == text || p[-1] != '$')
                          ? strspn(p + 1, LETTERS)
                          : 0;
        if (size == 0 || p[size + 1] != '}') {
            g_string_append_c(out, *p);
            continue;
        }
        g_autofree char *name = g_strndup(p + 1, size);
        bool is_doubled = p > text && p[-1] == '{' && p[size + 2] == '}';
        const char *value = is_doubled ? name : value_of(c, name, output, error);
        g_autofree char *word = value ? tr_text_shell_word(value) : NULL;
        if (word && is_script && strcmp(word, value) != 0)
            g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                        "{%s} is '%s', which the shell would read as code; pass it with --env "
                        "X={%s}, and write \"$X\"",
                        name, value, name);
        if (!word || (is_script && strcmp(word, value) != 0))
            return NULL;
        g_string_append(out, value);
        p += size + 1;
    }
    return g_string_free(g_steal_pointer(&out), false);
}

char *tr_case_fill(const tr_case *c, const char *text, const char *output, GError **error)
{
    return fill(c, text, output, false, error);
}

bool tr_case_fill_words(const tr_case *c, char *const *command, const char *output,
                        GPtrArray *words, GError **error)
{
    static GRegex *shell, *remote, *takes_script;
    bool in_shell = false, has_script = false, is_remote = false;
    for (char *const *word = command; word && *word; word++) {
        bool is_script = has_script && **word != '-';
        char *filled = fill(c, *word, output, is_script || is_remote, error);
        if (!filled)
            return false;
        g_ptr_array_add(words, filled);
        has_script = !is_script &&
                     (has_script ||
                      (in_shell && tr_text_matches(&takes_script, "^-[a-z]*c[a-z]*$", filled)));
        in_shell = !is_script &&
                   (in_shell || tr_text_matches(&shell, "(^|/)(a|ba|c|da|k|tc|z)?sh$", filled));
        is_remote |= tr_text_matches(&remote, "(^|/)ssh$",
                                     filled); /* which hands all its words to a shell */
    }
    return true;
}

/* The language is that of --derive, on one region whose metrics are the parameters. */
static bool derive(tr_case *c, const tr_pair *formula, GError **error)
{
    tr_run *run = tr_run_new("", "");
    tr_tree_child(run->tree, TR_NO_NODE, tr_str_of(""), NULL);
    for (size_t i = 0; i < c->parameters->len; i++) {
        const tr_pair *p = &g_array_index(c->parameters, tr_pair, i);
        tr_metric metric = tr_metric_named(p->name, NULL, NULL);
        double value = 0;
        if (tr_parse_number(tr_str_of(p->text), &value))
            tr_column_add(tr_run_add_column(run, &metric), 0, TR_WHOLE_RUN, value);
    }
    tr_run_finish(run, true);
    GPtrArray *runs = tr_runs_new();
    g_ptr_array_add(runs, run);
    g_autoptr(tr_study) study = tr_study_new(runs, NULL);
    g_autofree char *text = g_strconcat(formula->name, "=", formula->text, NULL);
    tr_measure measure = {0};
    if (!tr_derive(study, text, error) || !tr_measure_find(&measure, study, formula->name, error))
        return false;
    g_autofree double *value = tr_measure_rows(&measure, run);
    double whole = round(*value);
    tr_pairs_set(c->parameters, formula->name,
                 tr_number_exact(fabs(*value - whole) < 1e-12 * fabs(whole) ? whole : *value).text);
    return isfinite(*value) ||
           tr_fail(error, TR_ERROR_USAGE, "%s has no value for %s", text, c->name);
}

static bool take_count(const tr_case *c, const char *name, int least, int *count, GError **error)
{
    const char *text = tr_pairs_get(c->parameters, name);
    gint64 number = 0;
    bool ok = !text || g_ascii_string_to_signed(text, 10, least, G_MAXINT32, &number, NULL);
    *count = (int)number;
    return ok || tr_fail(error, TR_ERROR_USAGE,
                         "the parameter %s has to be a whole number from %d, not '%s'", name, least,
                         text);
}

/* What is too long for a file's name ends in a hash. */
static char *safe_name(const char *text)
{
    g_autofree char *escaped = g_uri_escape_string(text, "=,+", false),
                    *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    bool is_long = strlen(escaped) > LONGEST_NAME;
    return g_strdup_printf("%s%.*s%.*s", *escaped == '.' ? "_" : "", LONGEST_NAME, escaped,
                           is_long ? 12 : 0, hash);
}

static bool check_texts(const tr_case *c, GError **error)
{
    const tr_benchmark *b = c->benchmark;
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    bool ok = tr_case_fill_words(c, b->launcher, "x", words, error) &&
              tr_case_fill_words(c, b->command, "x", words, error);
    const GPtrArray *lists[] = {b->inputs, b->profiles, b->sbatch_options};
    for (size_t l = 0; l < G_N_ELEMENTS(lists); l++)
        for (size_t i = 0; ok && i < lists[l]->len; i++)
            ok = tr_case_fill_words(c, (char *[]){lists[l]->pdata[i], NULL}, "x", words, error);
    for (size_t i = 0; ok && i < b->variables->len; i++)
        ok = tr_case_fill_words(c, (char *[]){g_array_index(b->variables, tr_pair, i).text, NULL},
                                "x", words, error);
    return ok;
}

/* The name goes into pages and comments, so it has no secret. The command may show that a parameter
 * is one, as in --password={word}. */
static char *name_case(const tr_case *c, tr_secrets *known)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (char **word = c->benchmark->command; *word; word++) {
        char *filled = tr_case_fill(c, *word, "x", NULL); /* the derived ones have no value yet */
        g_ptr_array_add(words, filled ? filled : g_strdup(*word));
    }
    g_ptr_array_add(words, NULL);
    tr_secrets_learn_words(known, (const char *const *)words->pdata);
    g_autoptr(GString) label = g_string_new(c->parameters->len == 0 ? "run" : "");
    for (size_t k = 0; k < c->parameters->len; k++) {
        const tr_pair *p = &g_array_index(c->parameters, tr_pair, k);
        g_autofree char *value = tr_redact_setting(known, tr_name_as_label(p->name), p->text);
        g_string_append_printf(label, "%s%s=%s", k > 0 ? "," : "", p->name, value);
    }
    g_autofree char *folder = safe_name(c->benchmark->name), *file = safe_name(label->str);
    return g_strconcat(folder, "/", file, NULL);
}

/* `number` has a digit for each parameter, the last one's lowest. */
static bool add_case(GPtrArray *cases, const tr_benchmark *b, const GPtrArray *values,
                     size_t number, size_t count, tr_secrets *known, GError **error)
{
    tr_case *c = g_new0(tr_case, 1);
    *c = (tr_case){.benchmark = b, .parameters = tr_pairs_new()};
    g_ptr_array_add(cases, c);
    for (size_t k = 0; k < values->len; k++) {
        char **choices = values->pdata[k];
        const char *name = g_array_index(b->parameters, tr_pair, k).name,
                   *value =
                       choices[number / (count /= g_strv_length(choices)) % g_strv_length(choices)];
        tr_pairs_set(c->parameters, name, value);
    }
    c->name = name_case(c, known);
    for (size_t i = 0; i < b->derived->len; i++)
        if (!derive(c, &g_array_index(b->derived, tr_pair, i), error))
            return false;
    return take_count(c, "ranks", 1, &c->ranks, error) &&
           take_count(c, "threads", 1, &c->threads, error) &&
           take_count(c, "nodes", 1, &c->nodes, error) &&
           take_count(c, "gpus", 0, &c->gpus, error) && check_texts(c, error);
}

static bool add_cases(GPtrArray *cases, const tr_benchmark *b, GError **error)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    size_t count = 1;
    if (!b->command)
        return tr_fail(error, TR_ERROR_USAGE, "the benchmark '%s' has no command", b->name);
    for (size_t k = 0; k < b->parameters->len; k++) {
        const tr_pair *p = &g_array_index(b->parameters, tr_pair, k);
        char **choices = g_strsplit(p->text, ",", -1);
        g_ptr_array_add(values, choices);
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        bool fits = *choices;
        for (char **choice = choices; *choice; choice++)
            fits &= *g_strstrip(*choice) && g_hash_table_add(seen, *choice);
        if (!fits)
            return tr_fail(
                error, TR_ERROR_USAGE,
                "the parameter %s needs values that differ, with commas between them; not '%s'",
                p->name, p->text);
        if ((count *= g_strv_length(choices)) + cases->len > MAX_CASES)
            return tr_fail(error, TR_ERROR_USAGE, "more combinations than the limit of %d",
                           MAX_CASES);
    }
    g_autoptr(tr_secrets) known = tr_secrets_here();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t number = 0; number < count; number++) {
        if (!add_case(cases, b, values, number, count, known, error))
            return false;
        if (!g_hash_table_add(names, ((tr_case *)cases->pdata[cases->len - 1])->name))
            return tr_fail(
                error, TR_ERROR_USAGE,
                "cases of '%s' differ only in a password or a token, which no record keeps; "
                "if the parameter is neither, give it another name",
                b->name);
    }
    return true;
}

GPtrArray *tr_plan(const GPtrArray *benchmarks, GError **error)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(free_case);
    for (size_t i = 0; i < benchmarks->len; i++)
        if (!add_cases(cases, benchmarks->pdata[i], error))
            return NULL;
    return g_steal_pointer(&cases);
}
