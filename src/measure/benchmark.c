#include "measure/benchmark.h"

#include "base/number.h"
#include "base/text.h"

static void clear_pair(void *data)
{
    g_free(((tr_pair *)data)->name);
    g_free(((tr_pair *)data)->text);
}

GArray *tr_pairs_new(void)
{
    GArray *pairs = g_array_new(false, false, sizeof(tr_pair));
    g_array_set_clear_func(pairs, clear_pair);
    return pairs;
}

static tr_pair *find_pair(const GArray *pairs, const char *name)
{
    for (size_t i = 0; i < pairs->len; i++)
        if (strcmp(g_array_index(pairs, tr_pair, i).name, name) == 0)
            return &g_array_index(pairs, tr_pair, i);
    return NULL;
}

void tr_pairs_set(GArray *pairs, const char *name, const char *text)
{
    tr_pair *known = find_pair(pairs, name), pair = {g_strdup(name), g_strdup(text)};
    if (known) {
        clear_pair(known);
        *known = pair;
    } else {
        g_array_append_val(pairs, pair);
    }
}

const char *tr_pairs_get(const GArray *pairs, const char *name)
{
    const tr_pair *pair = find_pair(pairs, name);
    return pair ? pair->text : NULL;
}

void tr_pairs_remove(GArray *pairs, const char *name)
{
    const tr_pair *pair = find_pair(pairs, name);
    if (pair)
        g_array_remove_index(pairs, (guint)(pair - (const tr_pair *)pairs->data));
}

static void clear_figure(void *data)
{
    tr_figure *figure = data;
    g_free(figure->name);
    g_free(figure->unit);
    g_regex_unref(figure->pattern);
}

tr_benchmark *tr_benchmark_new(const char *name)
{
    tr_benchmark *b = g_new(tr_benchmark, 1);
    *b = (tr_benchmark){.name = g_strdup(name),
                        .parameters = tr_pairs_new(),
                        .derived = tr_pairs_new(),
                        .variables = tr_pairs_new(),
                        .probe_variables = tr_pairs_new(),
                        .figures = g_array_new(false, false, sizeof(tr_figure)),
                        .repeat = 3,
                        .warmup = 1,
                        .trace_limit_bytes = TR_USUAL_TRACE_BYTES,
                        .pin = true};
    g_array_set_clear_func(b->figures, clear_figure);
    GPtrArray **lists[] = {&b->kept_variables, &b->inputs, &b->profiles, &b->sbatch_options};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = g_ptr_array_new_with_free_func(g_free);
    return b;
}

void tr_benchmark_free(tr_benchmark *b)
{
    g_strfreev(b->command);
    g_strfreev(b->launcher);
    GArray *arrays[] = {b->parameters, b->derived, b->variables, b->figures};
    GPtrArray *lists[] = {b->kept_variables, b->inputs, b->profiles, b->sbatch_options};
    char *texts[] = {b->name, b->scaling, b->cmake_cache, b->folder};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        g_array_unref(arrays[i]);
        g_ptr_array_unref(lists[i]);
        g_free(texts[i]);
    }
    g_array_unref(b->probe_variables);
    g_free(b);
}

static bool set_pair(GArray *pairs, const char *key, const char *value, GError **error)
{
    static GRegex *identifier;
    static const char *const TAKEN[] = {"output", "here", "repetition", "benchmark", "time", NULL};
    g_auto(GStrv) parts = g_strsplit(value, "=", 2);
    if (!parts[0] || !parts[1] ||
        !tr_text_matches(&identifier, "^[a-z_][a-z0-9_]*\\z", g_strstrip(parts[0])))
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s takes NAME=..., with a name of letters, digits and _; not '%s'", key,
                       value);
    if (strcmp(key, "env") != 0 && g_strv_contains(TAKEN, parts[0]))
        return tr_fail(error, TR_ERROR_USAGE,
                       "a parameter cannot be called '%s', which has a meaning of its own",
                       parts[0]);
    tr_pairs_set(pairs, parts[0], g_strstrip(parts[1]));
    return true;
}

/* "rate [GB/s]:higher=Triad: +(\S+)" */
static bool set_figure(tr_benchmark *b, const char *value, GError **error)
{
    enum { NAME = 1, UNIT, BETTER, PATTERN };
    g_auto(GStrv) parts = g_regex_split_simple("^\\s*([^=\\[:]*[^=\\[:\\s])\\s*(?:\\[([^]]*)\\])?"
                                               "\\s*(?::\\s*(lower|higher))?\\s*=\\s*(.+)\\z",
                                               value, G_REGEX_RAW | G_REGEX_DOTALL, 0);
    if (g_strv_length(parts) <= PATTERN ||
        g_strv_contains((const char *[]){"time", "cpu_time", "peak_memory", NULL}, parts[NAME]))
        return tr_fail(error, TR_ERROR_USAGE,
                       "figure takes 'NAME [UNIT]:higher=PATTERN', with a name other than time, "
                       "cpu_time and peak_memory; not '%s'",
                       value);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GRegex) pattern = g_regex_new(parts[PATTERN], G_REGEX_RAW, 0, &cause);
    if (!pattern || g_regex_get_capture_count(pattern) == 0)
        return tr_fail(error, TR_ERROR_USAGE, "the figure '%s': %s", parts[NAME],
                       pattern
                           ? "the pattern needs brackets around the number, as in 'rate: (\\S+)'"
                           : cause->message);
    tr_better better = *parts[BETTER] ? *parts[BETTER] == 'l' ? TR_BETTER_LOWER : TR_BETTER_HIGHER
                                      : tr_meaning_of(parts[NAME], parts[UNIT]).better;
    for (guint i = b->figures->len; i-- > 0;)
        if (strcmp(g_array_index(b->figures, tr_figure, i).name, parts[NAME]) == 0)
            g_array_remove_index(b->figures, i);
    g_array_append_vals(b->figures,
                        &(tr_figure){g_strdup(parts[NAME]), g_strdup(parts[UNIT]), better,
                                     g_steal_pointer(&pattern)},
                        1);
    return true;
}

/* No shell runs a command, so a program would get "&&" or ">out" as an argument. */
static bool has_shell_operator(const char *command)
{
    static GRegex *operators;
    return tr_text_matches(&operators,
                           "(?:'[^']*'|\"(?:[^\"\\\\]|\\\\.)*+\"|\\\\.)(*SKIP)(*FAIL)|"
                           "(^|\\s)(\\d?[<>]|[|&;])|;\\s|&&",
                           command);
}

static bool set_words(char ***words, const char *key, const char *value, GError **error)
{
    g_clear_pointer(words, g_strfreev);
    if (has_shell_operator(value))
        return tr_fail(
            error, TR_ERROR_USAGE,
            "no shell runs the %s, so it cannot have |, &&, ; or >; write sh -c '...' for those",
            key);
    return (!*value && strcmp(key, "launcher") == 0) ||
           g_shell_parse_argv(value, NULL, words, NULL) ||
           tr_fail(error, TR_ERROR_USAGE, "the %s is empty, or a quote in it is not closed", key);
}

static bool set_count(int *count, int least, const char *key, const char *value, GError **error)
{
    gint64 number = 0;
    bool ok = g_ascii_string_to_signed(value, 10, least, 10000, &number, NULL);
    *count = (int)number;
    return ok || tr_fail(error, TR_ERROR_USAGE,
                         "%s takes a whole number from %d to 10000, not '%s'", key, least, value);
}

bool tr_parse_duration(const char *key, const char *value, double *seconds, GError **error)
{
    const char *unit = tr_scan_number(value, value + strlen(value), seconds);
    unit = unit ? unit + strspn(unit, " ") : "?";
    *seconds *= !*unit                                               ? 1
                : strcmp(unit, "h") == 0                             ? 3600
                : strcmp(unit, "m") == 0 || strcmp(unit, "min") == 0 ? 60
                                                                     : tr_unit_seconds(unit);
    return (*seconds > 0 && *seconds < 1e8) ||
           tr_fail(error, TR_ERROR_USAGE, "%s takes a time such as 90, 0.5s, 10m or 2h, not '%s'",
                   key, value);
}

static bool set_flag(bool *flag, const char *key, const char *value, GError **error)
{
    g_autofree char *word = g_ascii_strdown(value, -1);
    *flag = g_strv_contains((const char *[]){"", "yes", "true", "on", "1", NULL}, word);
    return *flag || g_strv_contains((const char *[]){"no", "false", "off", "0", NULL}, word) ||
           tr_fail(error, TR_ERROR_USAGE, "%s takes yes or no, not '%s'", key, value);
}

static bool set_text(char **text, const char *value)
{
    g_free(*text);
    return (*text = g_strdup(value));
}

typedef enum {
    COMMAND,
    LAUNCHER,
    PARAM,
    DERIVE,
    ENV,
    FIGURE,
    REPEAT,
    WARMUP,
    TIMEOUT,
    PROBE,
    SAMPLE,
    TRACE,
    TRACE_LIMIT,
    COUNT,
    PIN,
    SCALING,
    CMAKE_CACHE,
    KEEP_ENV,
    INPUT,
    PROFILE,
    SBATCH,
    SETTINGS
} setting;

bool tr_benchmark_sample(tr_benchmark *b, int rate, GError **error)
{
    if (!TR_CAN_SAMPLE)
        return tr_fail(
            error, TR_ERROR_USAGE,
            "this treering cannot sample, since it was built without %s; --probe measures "
            "regions, MPI and I/O",
            TR_HAVE_LIBDW ? "libunwind" : "libdw");
    b->probe = true;
    tr_pairs_set(b->probe_variables, TR_SAMPLE_VARIABLE, tr_number_exact(rate).text);
    return true;
}

void tr_benchmark_count(tr_benchmark *b, const char *counter)
{
    b->counter = counter;
    b->counts = true;
    b->probe = b->traces = false;
    g_array_set_size(b->probe_variables, 0);
    g_array_set_size(b->figures, 0);
    g_ptr_array_set_size(b->profiles, 0);
}

static bool set_sampling(tr_benchmark *b, const char *key, const char *value, GError **error)
{
    bool samples = false;
    tr_pairs_remove(b->probe_variables, TR_SAMPLE_VARIABLE);
    return set_flag(&samples, key, value, error) &&
           (!samples || tr_benchmark_sample(b, TR_USUAL_SAMPLE_RATE, error));
}

static bool set_tracing(tr_benchmark *b, const char *key, const char *value, GError **error)
{
    if (!set_flag(&b->traces, key, value, error))
        return false;
    b->probe |= b->traces;
    return TR_HAVE_OTF2 || !b->traces ||
           tr_fail(error, TR_ERROR_USAGE,
                   "this treering cannot trace, since it was built without libotf2");
}

/* "500M", "500 MB" and "2GiB". */
static bool set_size(uint64_t *size_bytes, const char *key, const char *value, GError **error)
{
    static GRegex *regex;
    static const char PREFIXES[] = "kmgt";
    double size = 0;
    const char *unit = tr_scan_number(value, value + strlen(value), &size);
    bool is_size = unit && tr_text_matches(&regex, "(?i)^ *([kmgt]i?)?b?\\z", unit);
    unit = is_size ? unit + strspn(unit, " ") : "";
    const char *prefix = *unit ? strchr(PREFIXES, g_ascii_tolower(*unit)) : NULL;
    if (prefix)
        size *= pow(g_ascii_tolower(unit[1]) == 'i' ? 1024 : 1000, (double)(prefix - PREFIXES + 1));
    if (!is_size || !(size >= TR_MIN_TRACE_BYTES && size < 1e18))
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s takes a size of at least 1M, such as 500M or 20G, not '%s'", key, value);
    *size_bytes = (uint64_t)size;
    return true;
}

bool tr_benchmark_set(tr_benchmark *b, const char *key, const char *value, GError **error)
{
    static const char *const KEYS[SETTINGS] = {
        "command", "launcher", "param",       "derive",   "env",   "figure",      "repeat",
        "warmup",  "timeout",  "probe",       "sample",   "trace", "trace-limit", "count",
        "pin",     "scaling",  "cmake-cache", "keep-env", "input", "profile",     "sbatch"};
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    setting s = COMMAND;
    while (s < SETTINGS && strcmp(KEYS[s], key) != 0)
        g_ptr_array_add(known, (char *)KEYS[s++]);
    switch (s) {
    case COMMAND:
    case LAUNCHER:
        return set_words(s == COMMAND ? &b->command : &b->launcher, key, value, error);
    case PARAM:
    case DERIVE:
    case ENV:
        return set_pair(s == PARAM    ? b->parameters
                        : s == DERIVE ? b->derived
                                      : b->variables,
                        key, value, error);
    case FIGURE:
        return set_figure(b, value, error);
    case REPEAT:
    case WARMUP:
        return set_count(s == REPEAT ? &b->repeat : &b->warmup, s == REPEAT, key, value, error);
    case TIMEOUT:
        return tr_parse_duration(key, value, &b->timeout_s, error);
    case PROBE:
    case PIN:
        return set_flag(s == PROBE ? &b->probe : &b->pin, key, value, error);
    case SAMPLE:
        return set_sampling(b, key, value, error);
    case TRACE:
        return set_tracing(b, key, value, error);
    case TRACE_LIMIT:
        return set_size(&b->trace_limit_bytes, key, value, error);
    case COUNT:
        return set_flag(&b->counts, key, value, error);
    case SCALING:
        return g_strv_contains((const char *[]){"strong", "weak", "throughput", "compare", NULL},
                               value)
                   ? set_text(&b->scaling, value)
                   : tr_fail(error, TR_ERROR_USAGE,
                             "scaling takes strong, weak, throughput or compare, not '%s'", value);
    case CMAKE_CACHE:
        return set_text(&b->cmake_cache, value);
    case SETTINGS:
        return tr_fail_unknown(error, "setting", key, known);
    default:
        g_ptr_array_add((GPtrArray *[]){b->kept_variables, b->inputs, b->profiles,
                                        b->sbatch_options}[s - KEEP_ENV],
                        g_strdup(value));
        return true;
    }
}
