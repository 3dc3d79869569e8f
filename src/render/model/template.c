/* Extra-P's templates: "{callpath}: {model} {rss:.2e} {points: sep:'; '; format:'{point}'}". */
#include "base/number.h"
#include "base/text.h"
#include "render/model/models.h"

/* What placeholders can refer to. Each list narrows it for the format of its items. */
typedef struct {
    const tr_models *models;
    const tr_kernel *kernel;
    const tr_summary *summary;
    const tr_coordinate *point;
    int parameter;       /* -1 if there is none */
    GHashTable *earlier; /* what each {?placeholder} gave last, by its place in the template */
} scope;

static bool expand(GString *out, tr_str text, scope s, GError **error);

/* The first `stop` outside of any braces; or the end. */
static const char *find_outside(const char *p, const char *end, char stop)
{
    for (int depth = 0; p < end; p++) {
        if (p + 1 < end &&
            ((*p == '\\' && p[1] == '\'') ||
             (p[1] == *p && (*p == '{' || (*p == '}' && (depth > 0 || stop != '}'))))))
            p++;
        else if (depth == 0 && *p == stop)
            break;
        else
            depth += (*p == '{') - (*p == '}');
    }
    return p;
}

/* The value of "sep:'...'" or "format:'...'" among a list's options. */
static tr_str option_of(tr_str options, const char *wanted, const char *usual)
{
    while (options.size > 0) {
        tr_str key = tr_str_take_until(&options, '\'');
        const char *end = options.at + options.size, *stop = find_outside(options.at, end, '\'');
        if (tr_str_holds(key, wanted))
            return tr_str_between(options.at, stop);
        options = tr_str_between(stop + (stop < end), end);
    }
    return tr_str_of(usual);
}

/* Python's [[fill]align][sign][0][width][.precision][type], for the types of real numbers. */
static bool append_number(GString *out, double value, tr_str format, GError **error)
{
    g_autofree char *spec = tr_str_dup(format);
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(?:(.)?([<>^]))?([-+ ])?(0)?(\\d{0,3})(\\.\\d{1,2})?([eEfFgG%])?\\z()", spec, G_REGEX_RAW,
        0);
    enum { FILL = 1, ALIGN, SIGN, ZERO, WIDTH, PRECISION, TYPE };
    if (*spec && g_strv_length(parts) <= TYPE)
        return tr_fail(error, TR_ERROR_USAGE,
                       "'%s' is not a format for a number, such as .2e or 8.3f", spec);
    if (!*spec)
        return g_string_append(out, tr_number_python(value).text);
    bool is_percent = *parts[TYPE] == '%';
    char digits[512];
    g_autofree char *c_format = g_strconcat("%", parts[PRECISION],
                                            is_percent     ? "f"
                                            : *parts[TYPE] ? parts[TYPE]
                                                           : "g",
                                            NULL);
    g_ascii_formatd(digits, sizeof digits, c_format, fabs(value) * (is_percent ? 100 : 1));
    const char *sign = value < 0 ? "-" : *parts[SIGN] == '-' ? "" : parts[SIGN];
    g_autofree char *body =
        g_strconcat(*parts[PRECISION] || *parts[TYPE] ? digits : tr_number_python(fabs(value)).text,
                    is_percent ? "%" : "", NULL);
    size_t size = strlen(sign) + strlen(body),
           room = MAX(g_ascii_strtoull(parts[WIDTH], NULL, 10), size) - size;
    size_t before = *parts[ALIGN] == '<' ? 0 : *parts[ALIGN] == '^' ? room / 2 : room;
    g_autofree char *fill = g_strnfill(room, (char)(*parts[FILL]   ? *parts[FILL]
                                                    : *parts[ZERO] ? '0'
                                                                   : ' '));
    bool sign_first = *parts[ZERO] && !*parts[ALIGN];
    g_string_append_printf(out, "%s%.*s%s%s%s", sign_first ? sign : "", (int)before, fill,
                           sign_first ? "" : sign, body, fill + before);
    return true;
}

static bool find_number(tr_str name, const scope *s, double *value)
{
    const tr_quality *q = &s->kernel->quality;
    const tr_summary *m = s->summary ? s->summary : &(tr_summary){0};
    const struct {
        const char *name;
        bool is_known;
        double value;
    } numbers[] = {
        {"smape", true, q->smape},
        {"rss", true, q->rss},
        {"rrss", true, q->relative_rss},
        {"re", true, q->relative_error},
        {"ar2", true, q->adjusted_r2},
        {"mean", s->summary, m->mean},
        {"median", s->summary, m->median},
        {"std", s->summary, m->deviation},
        {"min", s->summary, m->min},
        {"max", s->summary, m->max},
        {"coordinate", s->point && s->parameter >= 0,
         s->point && s->parameter >= 0 ? s->point->x[s->parameter] : 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        *value = numbers[i].value;
        if (numbers[i].is_known && tr_str_is(name, numbers[i].name))
            return true;
    }
    return false;
}

// NOLINTBEGIN(misc-no-recursion): a list cannot stand inside one of its own kind

typedef enum { PARAMETERS, POINT, POINTS, MEASUREMENTS, NO_LIST } list;

static list list_named(tr_str name, const scope *s)
{
    return tr_str_is(name, "parameters") && s->parameter < 0          ? PARAMETERS
           : tr_str_is(name, "point") && s->point && s->parameter < 0 ? POINT
           : s->point                                                 ? NO_LIST
           : tr_str_is(name, "points")                                ? POINTS
           : tr_str_is(name, "measurements")                          ? MEASUREMENTS
                                                                      : NO_LIST;
}

static bool append_list(GString *out, list kind, tr_str options, scope s, GError **error)
{
    static const char *const USUAL[][2] = {
        {" ", "{parameter}"},
        {", ", "{coordinate:.2E}"},
        {" | ", "({point})"},
        {"\n", "({point}) Mean: {mean:.2E} Median: {median:.2E}"}};
    size_t count = kind == POINTS         ? s.models->points->len
                   : kind == MEASUREMENTS ? s.kernel->count
                                          : s.models->dimensions;
    bool ok = true;
    s.earlier = NULL;
    for (size_t i = 0; ok && i < count; i++) {
        s.parameter = kind < POINTS ? (int)i : s.parameter;
        s.summary = kind == MEASUREMENTS ? &s.kernel->points[i].all : s.summary;
        s.point = kind == POINTS         ? &g_array_index(s.models->points, tr_coordinate, i)
                  : kind == MEASUREMENTS ? &s.kernel->points[i].at
                                         : s.point;
        ok = (i == 0 || expand(out, option_of(options, "sep", USUAL[kind][0]), s, error)) &&
             expand(out, option_of(options, "format", USUAL[kind][1]), s, error);
    }
    return ok;
}

static bool append_value(GString *out, tr_str name, tr_str options, scope s, GError **error)
{
    double value = 0;
    list kind = list_named(name, &s);
    if (kind != NO_LIST)
        return append_list(out, kind, options, s, error);
    if (find_number(name, &s, &value))
        return append_number(out, value, options, error);
    tr_notation notation = tr_str_is(options, "python")  ? TR_NOTATION_PYTHON
                           : tr_str_is(options, "latex") ? TR_NOTATION_LATEX
                                                         : TR_NOTATION_EXTRAP;
    bool is_model =
        tr_str_is(name, "model") && (options.size == 0 || notation != TR_NOTATION_EXTRAP);
    g_autofree char *text = is_model ? tr_kernel_text(s.kernel, s.models->parameters, notation)
                            : options.size > 0 ? NULL
                            : tr_str_is(name, "callpath")
                                ? tr_extrap_path(s.models->tree, s.kernel->node)
                            : tr_str_is(name, "metric") ? g_strdup(s.kernel->metric)
                            : tr_str_is(name, "parameter") && s.parameter >= 0
                                ? g_strdup(s.models->parameters[s.parameter])
                                : NULL;
    if (!text)
        return tr_fail(error, TR_ERROR_USAGE,
                       "--print has no placeholder {%.*s%s%.*s} here; docs/migrating.md lists them",
                       TR_STR_ARG(name), options.size > 0 ? ":" : "", TR_STR_ARG(options));
    g_auto(GStrv) lines = g_strsplit(text, "\n", is_model ? s.kernel->pieces == 2 ? 2 : 1 : 1);
    for (char **line = lines; *line; line++)
        tr_text_append_printable(g_string_append(out, line > lines ? "\n" : ""), *line);
    return true;
}

static bool append_placeholder(GString *out, tr_str inside, scope s, GError **error)
{
    const char *place = inside.at;
    bool blanks_repeats = tr_str_skip(&inside, "?") && s.earlier;
    tr_str name = tr_str_trim(tr_str_take_until(&inside, ':'));
    size_t start = out->len;
    if (!append_value(out, name, inside, s, error))
        return false;
    if (blanks_repeats && g_strcmp0(g_hash_table_lookup(s.earlier, place), out->str + start) == 0) {
        int width = (int)tr_text_width(out->str + start);
        g_string_append_printf(g_string_truncate(out, start), "%*s", width, "");
    } else if (blanks_repeats) {
        g_hash_table_insert(s.earlier, (char *)place, g_strdup(out->str + start));
    }
    return true;
}

static bool expand(GString *out, tr_str text, scope s, GError **error)
{
    for (const char *p = text.at, *end = p + text.size; p < end; p++) {
        char next = (char)(p + 1 < end ? p[1] : '\0');
        if (*p == '\\' && next && strchr("nt'", next) && !s.earlier) {
            g_string_append_c(out, (char)(*++p == 'n' ? '\n' : next == 't' ? '\t' : next));
        } else if ((*p != '{' && *p != '}') || next == *p) {
            g_string_append_c(out, *p);
            p += *p == '{' || *p == '}';
        } else {
            const char *stop = *p == '{' ? find_outside(p + 1, end, '}') : end;
            if (stop == end)
                return tr_fail(
                    error, TR_ERROR_USAGE,
                    "--print has a brace without its partner; write {{ or }} for a plain one");
            if (!append_placeholder(out, tr_str_between(p + 1, stop), s, error))
                return false;
            p = stop;
        }
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

bool tr_render_template(tr_sink *out, const tr_models *models, const char *text, GError **error)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (size_t i = 0; i < models->kernels->len; i++) {
        scope s = {.models = models,
                   .kernel = &g_array_index(models->kernels, tr_kernel, i),
                   .parameter = -1,
                   .earlier = earlier};
        if (s.kernel->pieces == 0)
            continue;
        if (!expand(out->text, tr_str_of(text), s, error))
            return false;
        g_string_append_c(out->text, '\n');
        tr_sink_drain(out);
    }
    return true;
}
