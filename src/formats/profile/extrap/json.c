/* Extra-P's JSON: the newer form, which a saved experiment has too, and the older one of ids. */
#include "base/zip.h"
#include "formats/json_profile.h"
#include "formats/profile/extrap/experiment.h"
#include "formats/reader.h"

static bool read_coordinate(const tr_experiment *e, const tr_json *list, tr_coordinate *at,
                            GError **error)
{
    bool fits = list && list->items.count == e->parameters->len;
    for (size_t k = 0; fits && k < e->parameters->len; k++) {
        fits = list[1 + k].type == TR_JSON_NUMBER && isfinite(list[1 + k].number);
        at->x[k] = fits ? list[1 + k].number : 0;
    }
    return fits || tr_fail(error, TR_ERROR_INPUT,
                           "expected a point with a number for each of the %u parameters",
                           e->parameters->len);
}

static bool add_summary(tr_experiment *e, tr_kernel_id kernel, const tr_json *item, GError **error)
{
    tr_coordinate at = {0};
    double count = tr_json_number_in(item, "repetitions");
    tr_summary s = {
        tr_json_number_in(item, "mean"),    tr_json_number_in(item, "median"),
        tr_json_number_in(item, "minimum"), tr_json_number_in(item, "maximum"),
        tr_json_number_in(item, "std"),     count >= 1 && count < G_MAXINT32 ? (size_t)count : 1};
    if (!isfinite(s.median + s.min + s.max + s.deviation))
        return tr_fail(error, TR_ERROR_INPUT,
                       "expected a 'median', 'minimum', 'maximum' and 'std'");
    if (tr_json_get(item, "values", TR_JSON_ARRAY))
        tr_note(e->source->notes,
                "the single values that the experiment keeps are not read, only their statistics");
    return read_coordinate(e, tr_json_get(item, "coordinate", TR_JSON_ARRAY), &at, error) &&
           tr_experiment_add_summary(e, kernel, &at, s, error);
}

static bool add_measurement(tr_experiment *e, tr_kernel_id kernel, const tr_json *item,
                            GError **error)
{
    if (tr_json_get(item, "mean", TR_JSON_NUMBER))
        return add_summary(e, kernel, item, error);
    const tr_json *values = tr_json_get(item, "values", TR_JSON_ARRAY);
    tr_coordinate at = {0};
    if (!values)
        return tr_fail(error, TR_ERROR_INPUT, "expected a measurement with a 'point' and 'values'");
    if (!read_coordinate(e, tr_json_get(item, "point", TR_JSON_ARRAY), &at, error))
        return false;
    TR_JSON_EACH (value, values)
        if (!tr_experiment_add(e, kernel, &at,
                               &(double){value->type == TR_JSON_NUMBER ? value->number : NAN}, 1,
                               error))
            return false;
    return true;
}

static bool read_new_form(tr_experiment *e, const tr_json_doc *doc, const tr_json *paths,
                          GError **error)
{
    TR_JSON_EACH (path, paths) {
        if (path[1].type != TR_JSON_OBJECT)
            return tr_json_fail(error, doc, path, "expected an object of metrics");
        TR_JSON_EACH (metric, path + 1) {
            tr_kernel_id kernel;
            if (metric[1].type != TR_JSON_ARRAY)
                return tr_json_fail(error, doc, metric, "expected an array of measurements");
            if (!tr_experiment_kernel(e, path->string, metric->string, &kernel, error))
                return tr_json_blame(doc, path, error);
            TR_JSON_EACH (item, metric + 1)
                if (!add_measurement(e, kernel, item, error))
                    return tr_json_blame(doc, item, error);
        }
    }
    return true;
}

static int by_id(const void *left, const void *right)
{
    double a = tr_json_number_in(*(const tr_json *const *)left, "id"),
           b = tr_json_number_in(*(const tr_json *const *)right, "id");
    return (a > b) - (a < b);
}

static GPtrArray *sorted_list(const tr_json *root, const char *key)
{
    const tr_json *list = tr_json_get(root, key, TR_JSON_ARRAY);
    GPtrArray *items = g_ptr_array_new();
    if (list)
        TR_JSON_EACH (item, list)
            g_ptr_array_add(items, (tr_json *)item);
    g_ptr_array_sort(items, by_id);
    return items;
}

/* The place of the entry that `key` refers to: by its id, or else counted from 1 as Extra-P does.
 */
static size_t place_of(const GPtrArray *list, const tr_json *item, const char *key)
{
    double id = tr_json_number_in(item, key);
    size_t low = 0, high = list->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        double found = tr_json_number_in(list->pdata[middle], "id");
        if (found == id)
            return middle;
        *(found < id ? &low : &high) = middle + (found < id);
    }
    return id >= 1 && id <= list->len ? (size_t)id - 1 : list->len;
}

static const char *name_of(const GPtrArray *list, const tr_json *item, const char *key)
{
    size_t place = place_of(list, item, key);
    return place < list->len ? tr_json_string_in(list->pdata[place], "name") : NULL;
}

static bool find_coordinate(const GPtrArray *coordinates, const GPtrArray *parameters,
                            const tr_json *item, tr_coordinate *at)
{
    size_t place = place_of(coordinates, item, "coordinate_id");
    const tr_json *pairs =
        place < coordinates->len
            ? tr_json_get(coordinates->pdata[place], "parameter_value_pairs", TR_JSON_ARRAY)
            : NULL;
    unsigned seen = 0;
    if (!pairs || pairs->items.count != parameters->len)
        return false;
    TR_JSON_EACH (pair, pairs) {
        size_t k = place_of(parameters, pair, "parameter_id");
        if (k == parameters->len ||
            !isfinite(at->x[k] = tr_json_number_in(pair, "parameter_value")))
            return false;
        seen |= 1U << k;
    }
    return seen + 1 == 1U << parameters->len;
}

static bool read_old_form(tr_experiment *e, const tr_json_doc *doc, const GPtrArray *parameters,
                          const tr_json *measurements, GError **error)
{
    const tr_json *root = tr_json_root(doc);
    g_autoptr(GPtrArray) paths = sorted_list(root, "callpaths"),
                         metrics = sorted_list(root, "metrics"),
                         coordinates = sorted_list(root, "coordinates");
    TR_JSON_EACH (item, measurements) {
        const char *path = name_of(paths, item, "callpath_id"),
                   *metric = name_of(metrics, item, "metric_id");
        tr_coordinate at = {0};
        tr_kernel_id kernel;
        if (!path || !metric || !find_coordinate(coordinates, parameters, item, &at))
            return tr_json_fail(error, doc, item,
                                "this measurement's %s is not defined, or not in full",
                                !path     ? "call path"
                                : !metric ? "metric"
                                          : "coordinate");
        if (!tr_experiment_kernel(e, path, metric, &kernel, error) ||
            !tr_experiment_add(e, kernel, &at, &(double){tr_json_number_in(item, "value")}, 1,
                               error))
            return tr_json_blame(doc, item, error);
    }
    return true;
}

static bool read_document(tr_source *source, const tr_json_doc *doc, GError **error)
{
    const tr_json *root = tr_json_root(doc);
    const tr_json *by_path = tr_json_get(root, "measurements", TR_JSON_OBJECT),
                  *listed = tr_json_get(root, "measurements", TR_JSON_ARRAY);
    g_autoptr(GPtrArray) parameters = sorted_list(root, "parameters");
    g_autoptr(tr_experiment) e = tr_experiment_new(source);
    if (parameters->len == 0 ||
        !(by_path || (listed && tr_json_get(root, "callpaths", TR_JSON_ARRAY))))
        return tr_fail_other_json(error, source,
                                  parameters->len == 0 ? "parameters" : "measurements");
    for (size_t k = 0; k < parameters->len; k++) {
        const tr_json *item = parameters->pdata[k];
        const char *name =
            item->type == TR_JSON_STRING ? item->string : tr_json_string_in(item, "name");
        if (!name)
            return tr_json_fail(error, doc, item, "expected a parameter's name");
        if (!tr_experiment_add_parameter(e, tr_str_of(name), error))
            return tr_json_blame(doc, item, error);
    }
    return (by_path ? read_new_form(e, doc, by_path, error)
                    : read_old_form(e, doc, parameters, listed, error)) &&
           tr_experiment_finish(e, error);
}

static bool read_json(tr_source *source, GError **error)
{
    return tr_source_json(source, error) && read_document(source, source->doc, error);
}

static bool sniff_json(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '{', "parameter_value_pairs") ||
           tr_head_has_key(head, '{', "callpaths") || tr_head_has_key(head, '{', "callpath_id") ||
           (tr_head_has_key(head, '{', "measurements") &&
            (tr_head_has_key(head, '{', "point") || tr_head_has_key(head, '{', "coordinate")));
}

const tr_reader tr_reader_extrap_json = {.name = "extra-p", .sniff = sniff_json, .read = read_json};

static bool read_saved(tr_source *source, GError **error)
{
    tr_str archive;
    if (!tr_stream_rest(source->in, &archive, error))
        return false;
    if (!g_str_has_prefix(archive.at, "PK"))
        return tr_fail_at(
            error, source->in,
            "the binary files of Extra-P 3 are not supported; open and save it with Extra-P 4");
    g_autoptr(GString) text = tr_zip_extract(archive, "experiment.json", error);
    if (!text)
        return tr_stream_blame(source->in, error);
    g_autoptr(tr_json_doc) doc = tr_json_parse_string(text, source->path, error);
    return doc && read_document(source, doc, error);
}

static bool sniff_saved(const char *path, tr_str head)
{
    tr_str start = {head.at, MIN(head.size, 64)};
    return (head.size > 0 && !g_ascii_isprint(*head.at) &&
            tr_str_holds(start, "EXTRAP_EXPERIMENT")) ||
           (tr_str_skip(&start, "PK\x03\x04") &&
            (tr_path_has_extension(path, ".extra-p") || tr_str_holds(start, "experiment.json") ||
             tr_str_holds(start, "values/0.")));
}

static bool claims_saved(const char *path, tr_str head G_GNUC_UNUSED)
{
    return tr_path_has_extension(path, ".extra-p");
}

const tr_reader tr_reader_extrap_saved = {
    .name = "extra-p", .sniff = sniff_saved, .claims = claims_saved, .read = read_saved};
