#include "formats/profile/hpctoolkit/experiment.h"

#include "base/number.h"
#include "base/text.h"
#include "base/xml.h"
#include "formats/headings.h"
#include "formats/profile/hpctoolkit/scopes.h"

/* An open element of the tree. */
typedef struct {
    tr_node row;       /* its own, or the nearest above it */
    tr_node procedure; /* the row of the nearest frame that is not inlined */
    bool is_region, is_inlined;
    tr_origin origin;
} scope;

typedef struct {
    tr_run *run;
    const tr_read_opts *opts;
    bool per_thread;
    tr_hpc_experiment links;
    GHashTable *modules, *files, *procedures, *summaries; /* each by id */
    GArray *open;
    GPtrArray *statistics; /* the names of summaries that are left out */
} parser;

static const char *look_up(GHashTable *table, const char **attributes, const char *key)
{
    uint32_t id = 0;
    return tr_xml_text(attributes, key) && tr_xml_index(attributes, key, &id, NULL)
               ? g_hash_table_lookup(table, GUINT_TO_POINTER(id))
               : NULL;
}

static bool add_name(GHashTable *table, const char **attributes, GError **error)
{
    uint32_t id = 0;
    if (!tr_xml_index(attributes, "i", &id, error))
        return false;
    g_hash_table_insert(table, GUINT_TO_POINTER(id), g_strdup(tr_xml_text(attributes, "n")));
    return true;
}

/* Means and deviations are stored as the sums that a viewer's formulas make them from. */
static bool add_metric(parser *p, const char **attributes, GError **error)
{
    static GRegex *statistic;
    const char *name = tr_xml_text(attributes, "n"), *view = tr_xml_text(attributes, "t");
    tr_hpc_link link = {0};
    if (!tr_xml_index(attributes, p->per_thread ? "db-id" : "i", &link.id, error))
        return false;
    if (!name)
        return tr_fail(error, TR_ERROR_INPUT, "the metric has no name");
    tr_metric metric = tr_metric_from_heading(
        name, g_strcmp0(view, "inclusive") == 0 ? TR_KIND_INCLUSIVE : TR_KIND_EXCLUSIVE);
    if (tr_text_matches(&statistic, ":(mean|stddev|cfvar|num-src|accum2?|%)", name)) {
        g_ptr_array_add(p->statistics, (char *)metric.name);
        return true;
    }
    metric.omits_zeros = metric.combine == TR_COMBINE_SUM;
    metric.better = metric.omits_zeros ? TR_BETTER_LOWER : metric.better; /* a count of events */
    metric.over_ranks = !p->per_thread;
    if (metric.kind == TR_KIND_EXCLUSIVE && !tr_uses_stored_exclusive(p->opts))
        return true;
    link.column = tr_run_column(p->run, &metric, error);
    if (link.column && p->per_thread)
        g_array_append_val(p->links.metrics, link);
    else if (link.column)
        g_hash_table_insert(p->summaries, GUINT_TO_POINTER(link.id), link.column);
    return link.column;
}

static bool add_summary(const parser *p, const char **attributes, GError **error)
{
    const scope *here = &g_array_index(p->open, scope, p->open->len - 1);
    const char *text = tr_xml_text(attributes, "v");
    uint32_t id = 0;
    double value = 0;
    if (p->per_thread || !here->is_region)
        return true;
    if (!tr_xml_index(attributes, "n", &id, error))
        return false;
    if (!text || tr_scan_number(text, text + strlen(text), &value) != text + strlen(text))
        return tr_fail(error, TR_ERROR_INPUT, "expected a number for 'v', found '%.60s'",
                       text ? text : "");
    tr_column *column = g_hash_table_lookup(p->summaries, GUINT_TO_POINTER(id));
    if (column)
        tr_column_add(column, here->row, TR_WHOLE_RUN, value);
    if (column && column->metric.kind == TR_KIND_EXCLUSIVE && here->is_inlined &&
        here->procedure != TR_NO_NODE)
        tr_column_add(column, here->procedure, TR_WHOLE_RUN, -value);
    return true;
}

static bool is_scope(const char *name)
{
    return *name == 'P' ? strcmp(name, "PF") == 0 || strcmp(name, "Pr") == 0
                        : !name[1] && strchr("LCS", *name);
}

static tr_node add_frame(const parser *p, tr_node parent, const char **attributes, GError **error)
{
    const char *name = look_up(p->procedures, attributes, "n");
    if (!name) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "the frame's procedure is not in the table");
        return TR_NO_NODE;
    }
    return tr_tree_child(p->run->tree, parent, tr_str_of(*name ? name : "<inline>"), error);
}

static bool open_scope(parser *p, const char *name, const char **attributes, GError **error)
{
    scope own = g_array_index(p->open, scope, p->open->len - 1);
    tr_scope kind = *name == 'L' ? TR_SCOPE_LOOP : TR_SCOPE_LINE;
    own.is_region = *name == 'P' || (int)p->opts->detail >= (int)kind;
    const char *module = look_up(p->modules, attributes, "lm"),
               *file = look_up(p->files, attributes, "f");
    own.origin = (tr_origin){module ? module : own.origin.module, file ? file : own.origin.file};
    if (own.is_region) {
        uint32_t line = 0; /* of a range, the first */
        tr_xml_index(attributes, "l", &line, NULL);
        tr_hpc_link link = {.row = *name == 'P' ? add_frame(p, own.row, attributes, error)
                                                : tr_scope_child(p->run->tree, own.row, kind,
                                                                 own.origin.file, line, error)};
        if (link.row == TR_NO_NODE || !tr_xml_index(attributes, "i", &link.id, error))
            return false;
        own.row = link.row;
        own.is_inlined = strcmp(name, "Pr") == 0;
        own.procedure = strcmp(name, "PF") == 0 ? own.row : own.procedure;
        link.host = own.is_inlined ? own.procedure : TR_NO_NODE;
        tr_tree_set_origin(p->run->tree, own.row, own.origin);
        g_array_append_val(p->links.nodes, link);
    }
    g_array_append_val(p->open, own);
    return true;
}

static bool on_open(void *data, const char *name, const char **attributes, GError **error)
{
    parser *p = data;
    if (strcmp(name, "M") == 0)
        return add_summary(p, attributes, error);
    if (is_scope(name))
        return open_scope(p, name, attributes, error);
    GHashTable *names = strcmp(name, "Procedure") == 0    ? p->procedures
                        : strcmp(name, "File") == 0       ? p->files
                        : strcmp(name, "LoadModule") == 0 ? p->modules
                                                          : NULL;
    if (names && p->open->len > 1)
        return tr_fail(error, TR_ERROR_INPUT, "a table of names inside the tree is not supported");
    if (names)
        return add_name(names, attributes, error);
    if (strcmp(name, p->per_thread ? "MetricDB" : "Metric") == 0)
        return add_metric(p, attributes, error);
    if (strcmp(name, "SecFlatProfile") == 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the flat profiles of hpcprof-flat are not supported");
    const char *key = strcmp(name, "Header") == 0                 ? "n"
                      : strcmp(name, "HPCToolkitExperiment") == 0 ? "version"
                                                                  : NULL;
    if (key && tr_xml_text(attributes, key))
        tr_metadata_add(&p->run->metadata, key, tr_xml_text(attributes, key), false);
    return true;
}

static bool on_close(void *data, const char *name, const char *text G_GNUC_UNUSED,
                     GError **error G_GNUC_UNUSED)
{
    parser *p = data;
    if (is_scope(name))
        g_array_set_size(p->open, p->open->len - 1);
    return true;
}

static GHashTable *new_names(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

bool tr_hpc_read_experiment(tr_run *run, tr_source *source, bool per_thread,
                            tr_hpc_experiment links, GError **error)
{
    g_autoptr(GHashTable) modules = new_names(), files = new_names(), procedures = new_names();
    g_autoptr(GHashTable) summaries = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(scope));
    g_autoptr(GPtrArray) statistics = g_ptr_array_new();
    g_array_append_vals(open, &(scope){.row = TR_NO_NODE, .procedure = TR_NO_NODE}, 1);
    parser p = {.run = run,
                .opts = source->opts,
                .per_thread = per_thread,
                .links = links,
                .modules = modules,
                .files = files,
                .procedures = procedures,
                .summaries = summaries,
                .open = open,
                .statistics = statistics};
    if (!tr_xml_read(source->in, (tr_xml_handler){on_open, on_close, &p}, error))
        return false;
    g_autofree char *list = tr_text_list(statistics, 4);
    if (*list)
        tr_note(run->notes, "left out the statistics that need a formula: %s", list);
    return true;
}
