/* Extra-P's text format, and the older one that has EXPERIMENT for REGION and names no parameter.
 */
#include "base/number.h"
#include "formats/profile/extrap/experiment.h"
#include "formats/reader.h"

typedef struct {
    size_t blanks; /* before its name */
    tr_node path;
} level;

typedef struct {
    tr_experiment *experiment;
    GArray *points, *values;
    char *region, *metric;
    tr_kernel_id kernel;
    size_t next_point;
    size_t blanks;  /* before the name of the region */
    GArray *levels; /* the regions that the next may be indented below */
} parser;

static bool is_keyword(tr_str word, const char *keyword)
{
    return word.size == strlen(keyword) && g_ascii_strncasecmp(word.at, keyword, word.size) == 0;
}

static bool read_numbers(tr_str text, GArray *values, GError **error)
{
    g_array_set_size(values, 0);
    for (tr_str word; (word = tr_str_take_word(&text)).size > 0;) {
        double value = 0;
        if (!tr_parse_number(word, &value))
            return tr_fail(error, TR_ERROR_INPUT, "expected a number, found '%.*s'%s",
                           TR_STR_ARG(word),
                           tr_str_holds(word, ",")
                               ? "; use blanks between numbers, and a point as the decimal mark"
                               : "");
        g_array_append_val(values, value);
    }
    return true;
}

static bool read_points(parser *p, tr_str rest, GError **error)
{
    tr_experiment *e = p->experiment;
    if (e->parameters->len == 0) {
        tr_note(e->source->notes, "the file names no parameter, so it is called p");
        tr_experiment_add_parameter(e, tr_str_of("p"), NULL);
    }
    size_t wanted = e->parameters->len;
    while ((rest = tr_str_trim(rest)).size > 0) {
        bool is_bracketed = tr_str_skip(&rest, "(");
        if (is_bracketed && !memchr(rest.at, ')', rest.size))
            return tr_fail(error, TR_ERROR_INPUT, "a bracket is not closed");
        if (!read_numbers(is_bracketed ? tr_str_take_until(&rest, ')') : tr_str_take_word(&rest),
                          p->values, error))
            return false;
        if (p->values->len != wanted)
            return tr_fail(error, TR_ERROR_INPUT,
                           "a point needs a number for each of the %zu parameters, in brackets; "
                           "this one has %u",
                           wanted, p->values->len);
        tr_coordinate at = {0};
        memcpy(at.x, p->values->data, wanted * sizeof *at.x);
        g_array_append_val(p->points, at);
    }
    return true;
}

static bool end_kernel(parser *p, GError **error)
{
    size_t count = p->next_point;
    p->next_point = 0;
    return count == 0 || count == p->points->len ||
           tr_fail(error, TR_ERROR_INPUT,
                   "'%.60s' has %zu DATA lines for %u points, which leaves open where they belong",
                   p->region, count, p->points->len);
}

/* Extra-P ignores the blanks, but some files show by them which region lies inside which. */
static bool start_kernel(parser *p, GError **error)
{
    tr_experiment *e = p->experiment;
    size_t known = e->paths->tree->count;
    if (!tr_experiment_kernel(e, p->region, p->metric ? p->metric : "", &p->kernel, error))
        return false;
    tr_node path = p->kernel.path;
    if (path < known || e->paths->tree->parent[path] != TR_NO_NODE)
        return true;
    guint depth = p->levels->len;
    while (depth > 0 && g_array_index(p->levels, level, depth - 1).blanks >= p->blanks)
        depth--;
    if (depth > 0)
        g_array_append_vals(
            e->indented, &(tr_indented){path, g_array_index(p->levels, level, depth - 1).path}, 1);
    g_array_append_vals(g_array_set_size(p->levels, depth), &(level){p->blanks, path}, 1);
    return true;
}

static bool read_data(parser *p, tr_str rest, GError **error)
{
    if (!p->region)
        return tr_fail(error, TR_ERROR_INPUT, "DATA comes before any REGION");
    if (p->next_point == p->points->len)
        return tr_fail(error, TR_ERROR_INPUT, "'%.60s' has more DATA lines than the %u points",
                       p->region, p->points->len);
    return (p->next_point > 0 || start_kernel(p, error)) && read_numbers(rest, p->values, error) &&
           tr_experiment_add(p->experiment, p->kernel,
                             &g_array_index(p->points, tr_coordinate, p->next_point++),
                             (double *)(void *)p->values->data, p->values->len, error);
}

/* Any run of blanks in a name counts as one space. */
static void read_name(char **name, tr_str rest)
{
    GString *joined = g_string_new(NULL);
    for (tr_str word; (word = tr_str_take_word(&rest)).size > 0;)
        g_string_append_len(g_string_append(joined, joined->len > 0 ? " " : ""), word.at,
                            (gssize)word.size);
    g_free(*name);
    *name = g_string_free(joined, false);
}

static bool read_line(parser *p, tr_str rest, GError **error)
{
    tr_str keyword = tr_str_take_word(&rest);
    if (keyword.size == 0 || *keyword.at == '#')
        return true;
    if (is_keyword(keyword, "DATA"))
        return read_data(p, rest, error);
    if (is_keyword(keyword, "POINTS"))
        return read_points(p, rest, error);
    if (is_keyword(keyword, "PARAMETER")) {
        bool ok =
            p->points->len == 0 || tr_fail(error, TR_ERROR_INPUT, "PARAMETER comes after POINTS");
        for (tr_str name; ok && (name = tr_str_take_word(&rest)).size > 0;)
            ok = tr_experiment_add_parameter(p->experiment, name, error);
        return ok;
    }
    bool is_metric = is_keyword(keyword, "METRIC");
    if (!is_metric && !is_keyword(keyword, "REGION") && !is_keyword(keyword, "EXPERIMENT"))
        return tr_fail(error, TR_ERROR_INPUT,
                       "expected PARAMETER, POINTS, METRIC, REGION or DATA, found '%.*s'",
                       TR_STR_ARG(keyword));
    if (!end_kernel(p, error))
        return false;
    if (!is_metric)
        p->blanks = (size_t)(tr_str_trim(rest).at - rest.at);
    read_name(is_metric ? &p->metric : &p->region, rest);
    return true;
}

static bool read_text(tr_source *source, GError **error)
{
    g_autoptr(tr_experiment) experiment = tr_experiment_new(source);
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(tr_coordinate)),
                      values = g_array_new(false, false, sizeof(double)),
                      levels = g_array_new(false, false, sizeof(level));
    parser p = {.experiment = experiment, .points = points, .values = values, .levels = levels};
    bool ok = true;
    for (tr_str line; ok && tr_stream_line(source->in, &line);)
        ok = read_line(&p, line, error) || tr_stream_blame(source->in, error);
    ok = ok && tr_stream_ok(source->in, error) &&
         (end_kernel(&p, error) || tr_stream_blame(source->in, error));
    g_free(p.region);
    g_free(p.metric);
    return ok && tr_experiment_finish(experiment, error);
}

/* Fortran has lines of PARAMETER and DATA too, but none of POINTS. */
static bool sniff_text(const char *path G_GNUC_UNUSED, tr_str head)
{
    while (head.size > 0) {
        tr_str line = tr_str_take_until(&head, '\n');
        tr_str rest = tr_str_trim(line), word = tr_str_take_word(&rest);
        if (is_keyword(word, "POINTS"))
            return (rest = tr_str_trim(rest)).size > 0 &&
                   (g_ascii_isdigit(*rest.at) || strchr("(.-", *rest.at));
        if (word.size > 0 && *word.at != '#' && !is_keyword(word, "PARAMETER") &&
            !is_keyword(word, "METRIC") && !is_keyword(word, "REGION"))
            break;
    }
    return false;
}

const tr_reader tr_reader_extrap_text = {.name = "extra-p", .sniff = sniff_text, .read = read_text};
