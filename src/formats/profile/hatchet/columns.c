#include "formats/profile/hatchet/columns.h"

#include "base/text.h"
#include "formats/headings.h"
#include "formats/json_profile.h"
#include "formats/profile/caliper/meaning.h"

typedef struct {
    bool is_metric;
    tr_metric metric;
    const tr_run *run; /* the last that had it, and its column there */
    tr_column *column;
} heading;

struct tr_frame_columns {
    const tr_json *inclusive, *exclusive;
    GHashTable *headings;
};

tr_frame_columns *tr_frame_columns_new(const tr_json *root)
{
    tr_frame_columns *columns = g_new0(tr_frame_columns, 1);
    columns->inclusive = root ? tr_json_get(root, "inclusive_metrics", TR_JSON_ARRAY) : NULL;
    columns->exclusive = root ? tr_json_get(root, "exclusive_metrics", TR_JSON_ARRAY) : NULL;
    columns->headings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    return columns;
}

void tr_frame_columns_free(tr_frame_columns *columns)
{
    g_hash_table_unref(columns->headings);
    g_free(columns);
}

static bool lists(const tr_json *names, const char *name)
{
    if (names)
        TR_JSON_EACH (item, names)
            if (item->type == TR_JSON_STRING && strcmp(item->string, name) == 0)
                return true;
    return false;
}

/* Hatchet lists as exclusive whatever has no "inc" in its name, so Caliper's own names count more.
 */
static tr_metric metric_of(const tr_frame_columns *columns, const char *name, const tr_json *values)
{
    static GRegex *spot;
    if (strchr(name, '#'))
        return tr_cali_metric(name, NULL, NULL);
    g_autofree char *twin = g_strconcat(name, " (exc)", NULL);
    if (tr_text_matches(&spot, "^(min|max|avg) .*/rank|^total time", name))
        return tr_cali_metric_from_alias(name, NULL, tr_json_get(values, twin, TR_JSON_NUMBER));
    return tr_metric_from_heading(name, lists(columns->inclusive, name) ? TR_KIND_INCLUSIVE
                                                                        : TR_KIND_EXCLUSIVE);
}

static const heading *heading_of(tr_frame_columns *columns, tr_run *run, const char *name,
                                 const tr_json *values, GError **error)
{
    static const char *const LABELS[] = {
        "node",       "nid",      "_hatchet_nid", "rank",     "thread",        "profile", "line",
        "start_line", "end_line", "core",         "node_pid", "_missing_node", NULL};
    heading *h = g_hash_table_lookup(columns->headings, name);
    if (!h) {
        h = g_new0(heading, 1);
        g_hash_table_insert(columns->headings, (char *)name, h);
        h->is_metric = !g_strv_contains(LABELS, name) &&
                       (tr_cali_role_of(name) == TR_CALI_METRIC || lists(columns->exclusive, name));
        h->is_metric &= tr_cali_role_of(name) != TR_CALI_ORDER;
        if (h->is_metric)
            h->metric = metric_of(columns, name, values);
    }
    if (h->is_metric && h->run != run) {
        h->run = run;
        h->column = tr_run_column(run, &h->metric, error);
    }
    return !h->is_metric || h->column ? h : NULL;
}

/* Spot's total over the ranks tells how many entered a region, which its average does not. */
static double total_beside(const tr_json *values, const char *mean)
{
    g_autofree char *name = g_str_has_prefix(mean, "avg#")
                                ? g_strconcat("sum", mean + strlen("avg"), NULL)
                            : g_str_has_prefix(mean, "Avg time/rank")
                                ? g_strconcat("Total time", mean + strlen("Avg time/rank"), NULL)
                                : NULL;
    return name ? tr_json_number_in(values, name) : NAN;
}

bool tr_frame_add_values(tr_frame_columns *columns, tr_run *run, const tr_json *values, tr_node row,
                         uint32_t location, GError **error)
{
    TR_JSON_EACH (key, values) {
        if (key[1].type != TR_JSON_NUMBER)
            continue;
        const heading *h = heading_of(columns, run, key->string, values, error);
        if (!h)
            return false;
        if (h->is_metric && h->metric.combine == TR_COMBINE_MEAN)
            tr_column_add_mean(h->column, row, location, key[1].number,
                               total_beside(values, key->string), NAN);
        else if (h->is_metric)
            tr_column_add(h->column, row, location, key[1].number);
    }
    tr_origin origin = {tr_json_string_in(values, "module"), tr_json_string_in(values, "file")};
    if (origin.module || origin.file)
        tr_tree_set_origin(run->tree, row, origin);
    return true;
}

char *tr_frame_name(const tr_json_doc *doc, const tr_json *frame)
{
    const char *name = tr_json_string_in(frame, "name"), *file = tr_json_string_in(frame, "file");
    const char *type = tr_json_string_in(frame, "type");
    const tr_json *line = tr_json_get(frame, "line", TR_JSON_NUMBER);
    line = line ? line : tr_json_get(frame, "line", TR_JSON_STRING);
    if (name || !file || !line)
        return g_strdup(name);
    tr_str number = tr_json_text(doc, line);
    return g_strdup_printf("%s%s:%.*s", g_strcmp0(type, "loop") == 0 ? "loop at " : "", file,
                           TR_STR_ARG(number));
}
