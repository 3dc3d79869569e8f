#include "analysis/model/extrap/options.h"

#include <math.h>

#include "base/number.h"

enum {
    LOGS,
    NEGATIVES,
    POWERS,
    LOG_POWERS,
    RETAIN,
    FORCE,
    CROSS,
    RSS,
    CONTRIBUTION,
    SELECTION,
    MIXED,
    INNER,
    SETTINGS
};
enum { MAX_EXPONENTS = 32 };

static const struct {
    const char *name, *usual, *help;
} KNOWN[SETTINGS] = {
    [LOGS] = {"allow_log_terms", "true", "try logarithms"},
    [NEGATIVES] = {"allow_negative_exponents", "false", "try each exponent negated too"},
    [POWERS] = {"poly_exponents", "", "try these powers, such as 0.5,1,3/2, in place of the usual"},
    [LOG_POWERS] = {"log_exponents", "", "the same for powers of the logarithm"},
    [RETAIN] = {"retain_default_exponents", "false", "try the usual ones too"},
    [FORCE] = {"force_combination_exponents", "false", "try only products of both kinds"},
    [CROSS] = {"use_crossvalidation", "true", "judge by points that are left out in turn"},
    [RSS] = {"compare_with_RSS", "false", "judge by RSS, not SMAPE"},
    [CONTRIBUTION] = {"minimum_term_contribution", "0.0005",
                      "the least share of a value that a term must reach"},
    [SELECTION] = {"single_parameter_point_selection", "auto",
                   "the lines to model each parameter on: auto, all or smallest"},
    [MIXED] = {"allow_combinations_of_sums_and_products", "true", "try forms such as x + x*y"},
    [INNER] = {"#spm", "basic",
               "the modeler of each parameter; #spo=KEY=VALUE,... sets its options"},
};

void tr_extrap_describe_settings(GString *out)
{
    for (size_t i = 0; i < SETTINGS; i++)
        g_string_append_printf(out, "%s=%s\n    %s\n", KNOWN[i].name, KNOWN[i].usual,
                               KNOWN[i].help);
}

static bool set(char **values, const char *setting, GError **error)
{
    g_auto(GStrv) pair = g_strsplit(setting, "=", 2);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *key = g_strcmp0(pair[0], "#single_parameter_modeler") == 0 ? "#spm"
                      : pair[0]                                            ? pair[0]
                                                                           : "";
    for (size_t i = 0; i < SETTINGS; i++) {
        g_ptr_array_add(names, (char *)KNOWN[i].name);
        if (g_ascii_strcasecmp(key, KNOWN[i].name) == 0 && pair[1]) {
            g_free(values[i]);
            values[i] = g_strdup(pair[1]);
            return true;
        }
    }
    return tr_fail_unknown(error, "modeler option", key, names);
}

static bool read_flag(char *const *values, size_t i, bool *flag, GError **error)
{
    g_autofree char *word = g_ascii_strdown(values[i], -1);
    *flag = g_strv_contains((const char *[]){"true", "t", "yes", "y", "on", "1", NULL}, word);
    return *flag ||
           g_strv_contains((const char *[]){"false", "f", "no", "n", "off", "0", NULL}, word) ||
           tr_fail(error, TR_ERROR_USAGE, "%s takes true or false, not '%s'", KNOWN[i].name,
                   values[i]);
}

/* The list starts with a 0, which stands for no factor of this kind. */
static bool read_exponents(char *const *values, size_t i, double *list, size_t *count,
                           GError **error)
{
    *count = 1;
    for (tr_str rest = tr_str_of(values[i]); rest.size > 0;) {
        tr_str item = tr_str_trim(tr_str_take_until(&rest, ',')),
               above = tr_str_take_until(&item, '/');
        double numerator = 0, denominator = 1;
        if (*count == MAX_EXPONENTS || !tr_parse_number(above, &numerator) ||
            (item.size > 0 && !tr_parse_number(item, &denominator)) ||
            !(fabs(numerator / denominator) <= 10))
            return tr_fail(error, TR_ERROR_USAGE,
                           "%s takes up to %d numbers from -10 to 10, not '%s'", KNOWN[i].name,
                           MAX_EXPONENTS - 1, values[i]);
        list[(*count)++] = numerator / denominator;
    }
    return true;
}

static void add_usual_growths(const tr_extrap_opts *opts)
{
    for (int round = 0; round < (opts->allow_negative ? 3 : 1);
         round++) /* as they are; negated with, then without logarithms */
        for (const tr_growth *g = TR_USUAL_GROWTHS; g < TR_USUAL_GROWTHS + TR_USUAL_GROWTH_COUNT;
             g++)
            if (g->log != 0 ? opts->allow_log && round < 2 : round != 1)
                g_array_append_vals(opts->growths,
                                    round == 0 ? g : &(tr_growth){0 - g->power, 0 - g->log}, 1);
}

static bool add_growths(const tr_extrap_opts *opts, char *const *values, GError **error)
{
    double powers[MAX_EXPONENTS] = {0}, logs[MAX_EXPONENTS] = {0};
    size_t power_count = 0, log_count = 0;
    bool retain = false, force = false;
    if (!read_exponents(values, POWERS, powers, &power_count, error) ||
        !read_exponents(values, LOG_POWERS, logs, &log_count, error) ||
        !read_flag(values, RETAIN, &retain, error) || !read_flag(values, FORCE, &force, error))
        return false;
    for (size_t i = 0; i < power_count * log_count; i++) {
        size_t l = i / power_count, p = i % power_count;
        tr_growth growth = {powers[p], logs[l]};
        if (tr_grows(growth) && (!force || (p > 0 && l > 0)))
            g_array_append_val(opts->growths, growth);
    }
    if (retain || power_count * log_count == 1)
        add_usual_growths(opts);
    return true;
}

static bool read_modeler(tr_extrap_opts *opts, const char *name, size_t dimensions, GError **error)
{
    g_autofree char *word = g_ascii_strdown(name, -1);
    opts->modeler = strcmp(word, "refining") == 0    ? TR_MODELER_REFINING
                    : strcmp(word, "segmented") == 0 ? TR_MODELER_SEGMENTED
                                                     : TR_MODELER_BASIC;
    if (opts->modeler == TR_MODELER_SEGMENTED && dimensions > 1)
        return tr_fail(
            error, TR_ERROR_USAGE,
            "the segmented modeler takes one parameter; choose it with --parameter and --where");
    return opts->modeler != TR_MODELER_BASIC || strcmp(word, "basic") == 0 ||
           strcmp(word, "default") == 0 ||
           tr_fail(error, TR_ERROR_USAGE,
                   "the modelers are basic, refining, segmented and multi-parameter; '%s' is not "
                   "supported",
                   name);
}

static bool read_values(tr_extrap_opts *opts, char *const *values, GError **error)
{
    opts->smallest_lines = strcmp(values[SELECTION], "smallest") == 0;
    if (!opts->smallest_lines && strcmp(values[SELECTION], "auto") != 0 &&
        strcmp(values[SELECTION], "all") != 0)
        return tr_fail(error, TR_ERROR_USAGE, "%s takes auto, all or smallest, not '%s'",
                       KNOWN[SELECTION].name, values[SELECTION]);
    if (!tr_parse_number(tr_str_of(values[CONTRIBUTION]), &opts->least_contribution))
        return tr_fail(error, TR_ERROR_USAGE, "%s takes a number, not '%s'",
                       KNOWN[CONTRIBUTION].name, values[CONTRIBUTION]);
    return read_flag(values, LOGS, &opts->allow_log, error) &&
           read_flag(values, NEGATIVES, &opts->allow_negative, error) &&
           read_flag(values, CROSS, &opts->cross_validate, error) &&
           read_flag(values, RSS, &opts->compare_rss, error) &&
           read_flag(values, MIXED, &opts->allow_mixed_forms, error) &&
           add_growths(opts, values, error);
}

static bool set_inner(char **values, const char *setting, GError **error)
{
    bool is_inner = g_str_has_prefix(setting, "#spo=") ||
                    g_str_has_prefix(setting, "#single_parameter_options=");
    g_auto(GStrv) parts =
        is_inner ? g_regex_split_simple(",(?=\\w+=)", strchr(setting, '=') + 1, G_REGEX_RAW, 0)
                 : NULL;
    bool ok = is_inner || set(values, setting, error);
    for (char **part = parts; ok && part && *part; part++)
        ok = set(values, *part, error);
    return ok;
}

tr_extrap_opts *tr_extrap_opts_new(const char *modeler, const GPtrArray *settings,
                                   size_t dimensions, GError **error)
{
    g_auto(GStrv) values = g_new0(char *, SETTINGS + 1);
    g_autoptr(tr_extrap_opts) opts = g_new0(tr_extrap_opts, 1);
    opts->growths = g_array_new(false, false, sizeof(tr_growth));
    for (size_t i = 0; i < SETTINGS; i++)
        values[i] = g_strdup(KNOWN[i].usual);
    bool ok = true;
    for (size_t i = 0; ok && i < settings->len; i++) {
        const char *setting = settings->pdata[i];
        char *inner =
            g_strdup(values[RSS]); /* with several parameters, that name is the outer modeler's */
        ok = set_inner(values, setting, error);
        bool is_outer = dimensions > 1 &&
                        g_ascii_strncasecmp(setting, KNOWN[RSS].name, strlen(KNOWN[RSS].name)) == 0;
        ok = ok && (!is_outer || read_flag(values, RSS, &opts->compare_forms_by_rss, error));
        g_free(is_outer ? values[RSS] : inner);
        values[RSS] = is_outer ? inner : values[RSS];
    }
    bool names_inner = modeler && g_ascii_strcasecmp(modeler, "multi-parameter") != 0 &&
                       g_ascii_strcasecmp(modeler, "default") != 0;
    return ok && read_modeler(opts, names_inner ? modeler : values[INNER], dimensions, error) &&
                   read_values(opts, values, error)
               ? g_steal_pointer(&opts)
               : NULL;
}

void tr_extrap_opts_free(tr_extrap_opts *opts)
{
    g_array_unref(opts->growths);
    g_free(opts);
}
