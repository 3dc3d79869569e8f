/* The output of `treering analyze`: for each group a chart, a CSV and a tree, named as Benchpark
 * names them. */
#include "ops/benchpark/analyze.h"
#include "ops/benchpark/workspace.h"
#include "ops/core/overwrite.h"

typedef struct {
    const tr_request *request;
    const options *options;
    const result *made;
    bool has_folder;   /* false if only the chart after -o is wanted */
    GHashTable *stems; /* that are taken */
    GString *written;  /* a path on each line */
} job;

static bool require_sheets(const result *made, GError **error)
{
    return made->action == CHART ||
           tr_fail(error, TR_ERROR_USAGE, "`clean` and `archive` have no table and no chart");
}

bool tr_write_analyzed(const tr_analysis *a, tr_output *out, GError **error)
{
    const result *made = a->result;
    if (!require_sheets(made, error))
        return false;
    g_autoptr(tr_table) all = NULL;
    for (size_t g = 0; g < made->sweep->groups->len; g++)
        tr_table_join(&all, tr_table_head(made->sheets[g].table, SIZE_MAX));
    tr_output_table(out, all);
    return true;
}

bool tr_draw_analyzed(const tr_analysis *a, tr_output *out, GError **error)
{
    const result *made = a->result;
    if (!require_sheets(made, error))
        return false;
    if (made->sweep->groups->len > 1)
        return tr_fail(error, TR_ERROR_USAGE,
                       "the runs form %u groups, and a chart is of one; choose it with --where",
                       made->sweep->groups->len);
    return tr_output_chart(out, made->sheets[0].chart, error);
}

/* `base` with the group's label behind it, and a number too if that name is taken. */
static char *name_for_group(job *j, const char *base, const tr_group *group)
{
    g_autoptr(GString) label = g_string_new(group->label);
    g_string_replace(label, ", ", "_", 0);
    g_autofree char *safe = tr_safe_file_name(label->str);
    char *name = g_strconcat(base, *safe ? "_" : "", safe, NULL);
    if (g_hash_table_contains(j->stems, name)) {
        g_free(name);
        name = g_strdup_printf("%s_%s_%u", base, safe, g_hash_table_size(j->stems));
    }
    g_hash_table_add(j->stems, g_strdup(name));
    return name;
}

static char *path_stem(job *j, const tr_group *group)
{
    const options *o = j->options;
    const tr_quantity *quantity = &j->made->opts.quantity;
    bool inclusive = !quantity->key && tr_measure_kind(&quantity->measure) == TR_KIND_INCLUSIVE;
    g_autofree char *experiment = tr_experiment_stem(group, j->made->scaling);
    g_autofree char *usual = g_strconcat(experiment, o->percentage ? "_percentage" : "_raw",
                                         inclusive ? "_inc" : "_exc", NULL);
    g_autofree char *base = g_build_filename(j->made->folder, o->stem ? o->stem : usual, NULL);
    return name_for_group(j, base, group);
}

static char *chart_path(job *j, const char *stem, const tr_group *group)
{
    static const char *const EXTENSIONS[] = {".png", ".svg", ".pdf"};
    const tr_request *r = j->request;
    if (r->is_drawn) {
        const char *extension = strrchr(r->output.path, '.');
        g_autofree char *base = g_strndup(r->output.path, (size_t)(extension - r->output.path));
        g_autofree char *name =
            j->made->sweep->groups->len > 1 ? name_for_group(j, base, group) : g_strdup(base);
        return g_strconcat(name, extension, NULL);
    }
    if (j->options->image == TR_NOT_GIVEN && !tr_canvas_has_cairo()) {
        tr_note(r->notes, "this treering was built without cairo, so the chart is SVG, not PNG");
        return g_strconcat(stem, ".svg", NULL);
    }
    return g_strconcat(stem, EXTENSIONS[MAX(j->options->image, 0)], NULL);
}

static bool save(job *j, tr_sink *sink, const char *stem, const char *ending, GError **error)
{
    g_autofree char *path = g_strconcat(stem, ending, NULL);
    g_string_append_printf(j->written, "%s\n", path);
    return tr_save_table(j->request, sink, path, error);
}

static bool save_sheet(job *j, const sheet *s, GError **error)
{
    g_autofree char *stem = j->has_folder ? path_stem(j, s->group) : NULL;
    g_autofree char *path = chart_path(j, stem, s->group);
    if (!tr_save_chart(j->request, s->chart, path, error))
        return false;
    g_string_append_printf(j->written, "%s\n", path);
    if (!stem)
        return true;
    g_autoptr(tr_sink) csv = tr_sink_new(NULL), text = tr_sink_new(NULL);
    tr_render_csv(csv, s->table);
    tr_render_tree(text, s->tree, (tr_style){0});
    return save(j, csv, stem, ".csv", error) && save(j, text, stem, "-tree.txt", error);
}

bool tr_deliver_analyzed(const tr_analysis *a, GError **error)
{
    const tr_request *r = a->request;
    const options *o = r->options;
    const result *made = a->result;
    if (made->action == CLEAN)
        return tr_clean_folder(r, made->folder, o->dry_run, error);
    if (made->action == ARCHIVE) {
        g_autofree char *usual = g_build_filename(o->workspace, "analyze.tar.gz", NULL);
        return tr_archive(r, made->study, o->workspace, made->folder,
                          o->archive ? o->archive : usual, error);
    }
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) written = g_string_new(NULL);
    job j = {r, o, made, !r->is_drawn || o->folder || o->workspace, stems, written};
    if (j.has_folder && !tr_prepare_folder(r, made->folder, error))
        return false;
    for (size_t g = 0; g < made->sweep->groups->len; g++)
        if (!save_sheet(&j, &made->sheets[g], error))
            return false;
    if (r->output.format != TR_NOT_GIVEN || (r->output.path && !r->is_drawn))
        return tr_deliver_tables(a, error);
    return tr_print(r, written->str, error);
}
