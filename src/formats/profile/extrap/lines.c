/* Extra-P's JSON Lines, and Talpas, which has "parameters" for "params" and may have ';' for ','.
 */
#include "formats/json_profile.h"
#include "formats/profile/extrap/experiment.h"
#include "formats/reader.h"

/* `copy` has to outlive the document. Semicolons in names stay. */
static tr_json_doc *parse_line(tr_str line, GString *copy)
{
    g_string_append_len(g_string_truncate(copy, 0), line.at, (gssize)line.size);
    bool in_string = false;
    for (char *p = copy->str; p < copy->str + line.size; p++) {
        in_string ^= *p == '"';
        *p = *p == ';' && !in_string ? ',' : *p;
        p += *p == '\\';
    }
    return tr_json_parse_string(copy, "", NULL);
}

static const tr_json *parameters_of(const tr_json *record)
{
    const tr_json *found = tr_json_get(record, "params", TR_JSON_OBJECT);
    return found ? found : tr_json_get(record, "parameters", TR_JSON_OBJECT);
}

static bool read_point(tr_experiment *e, const tr_json *parameters, tr_coordinate *at,
                       GError **error)
{
    if (e->parameters->len == 0)
        TR_JSON_EACH (key, parameters)
            if (!tr_experiment_add_parameter(e, tr_str_of(key->string), error))
                return false;
    for (size_t k = 0; k < e->parameters->len; k++)
        if (!isfinite(at->x[k] = tr_json_number_in(parameters, e->parameters->pdata[k])))
            return tr_fail(error, TR_ERROR_INPUT, "expected a number for the parameter '%s'",
                           (char *)e->parameters->pdata[k]);
    return parameters->items.count == e->parameters->len ||
           tr_fail(error, TR_ERROR_INPUT, "this line has more parameters than the first");
}

static bool add_record(tr_experiment *e, const tr_json *record, GError **error)
{
    const char *path = tr_json_string_in(record, "callpath"),
               *metric = tr_json_string_in(record, "metric");
    const tr_json *list = tr_json_get(record, "value", TR_JSON_ARRAY),
                  *parameters = parameters_of(record);
    const tr_json *value = list ? list + 1 : tr_json_get(record, "value", TR_JSON_NUMBER);
    tr_coordinate at = {0};
    tr_kernel_id kernel;
    if (!parameters || !value)
        return tr_fail(error, TR_ERROR_INPUT, "expected 'params' and a 'value'");
    if (!read_point(e, parameters, &at, error) ||
        !tr_experiment_kernel(e, path ? path : "<root>", metric ? metric : "<default>", &kernel,
                              error))
        return false;
    for (const tr_json *end = list ? tr_json_next(list) : value + 1; value < end; value++)
        if (!tr_experiment_add(e, kernel, &at,
                               &(double){value->type == TR_JSON_NUMBER ? value->number : NAN}, 1,
                               error))
            return false;
    return true;
}

static bool read_lines(tr_source *source, GError **error)
{
    g_autoptr(tr_experiment) e = tr_experiment_new(source);
    g_autoptr(GString) copy = g_string_new(NULL);
    for (tr_str line; tr_stream_line(source->in, &line);) {
        if (tr_str_trim(line).size == 0)
            continue;
        g_autoptr(tr_json_doc) doc = parse_line(line, copy);
        if (!doc)
            return tr_fail_at(error, source->in, "not a whole JSON object: '%.*s'",
                              TR_STR_ARG(line));
        if (!add_record(e, tr_json_root(doc), error))
            return tr_stream_blame(source->in, error);
    }
    return tr_stream_ok(source->in, error) && tr_experiment_finish(e, error);
}

/* With other keys, or parameters that are no numbers, it is a plain table. */
static bool sniff_lines(const char *path G_GNUC_UNUSED, tr_str head)
{
    static const char *const KEYS[] = {"params", "parameters", "callpath", "metric", "value", NULL};
    g_autoptr(GString) copy = g_string_new(NULL);
    head = tr_str_trim(head);
    g_autoptr(tr_json_doc) doc = tr_head_has_key(head, '{', "value")
                                     ? parse_line(tr_str_take_until(&head, '\n'), copy)
                                     : NULL;
    const tr_json *parameters = doc ? parameters_of(tr_json_root(doc)) : NULL;
    if (!parameters || parameters->items.count - 1 >= TR_MAX_PARAMETERS)
        return false;
    bool fits = true;
    TR_JSON_EACH (key, tr_json_root(doc))
        fits &= g_strv_contains(KEYS, key->string);
    TR_JSON_EACH (key, parameters)
        fits &= key[1].type == TR_JSON_NUMBER;
    return fits;
}

const tr_reader tr_reader_extrap_lines = {
    .name = "extra-p", .only_if_named = true, .sniff = sniff_lines, .read = read_lines};
