/* The presets of Extra-P's --print, line for line, since scripts read them. */
#include "base/number.h"
#include "base/text.h"
#include "render/model/models.h"

static int by_node(const void *left, const void *right)
{
    const tr_kernel *a = *(const tr_kernel *const *)left, *b = *(const tr_kernel *const *)right;
    return a->node != b->node ? (a->node > b->node) - (a->node < b->node) : (a > b) - (a < b);
}

GPtrArray *tr_kernels_by_path(const tr_models *models)
{
    GPtrArray *kernels = g_ptr_array_new();
    for (size_t i = 0; i < models->kernels->len; i++)
        if (g_array_index(models->kernels, tr_kernel, i).pieces > 0)
            g_ptr_array_add(kernels, &g_array_index(models->kernels, tr_kernel, i));
    g_ptr_array_sort(kernels, by_node);
    return kernels;
}

char *tr_extrap_path(const tr_tree *tree, tr_node node)
{
    g_autofree const char **names = g_new0(const char *, tree->depth[node] + 2);
    for (; node != TR_NO_NODE; node = tree->parent[node])
        names[tree->depth[node]] = tree->name[node];
    return g_strjoinv("->", (char **)names);
}

static void append_line(GString *out, const char *label, const char *text)
{
    tr_text_append_printable(g_string_append(out, label), text);
    g_string_append_c(out, '\n');
}

static void append_number(GString *out, const char *label, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(g_string_append(out, label), g_ascii_formatd(text, sizeof text, "%.2E", value));
}

static void append_pieces(GString *out, const tr_models *models, const tr_kernel *kernel,
                          tr_notation notation, bool in_full)
{
    for (size_t p = 0; p < kernel->pieces; p++) {
        tr_kernel alone = {.pieces = 1, .piece = {kernel->piece[p]}};
        g_autofree char *formula = tr_kernel_text(&alone, models->parameters, notation);
        g_autofree char *label =
            kernel->pieces == 2 ? g_strdup_printf("%sModel %zu: ", in_full ? "\t\t" : "", p + 1)
                                : g_strdup(in_full ? "\t\tModel: " : "");
        g_autofree char *text =
            kernel->pieces == 2 && in_full
                ? g_strconcat(formula, " for ", models->parameters[0],
                              p == 0 ? "<=" : ">=", tr_number_python(kernel->ends[p]).text, NULL)
                : NULL;
        append_line(out, label, text ? text : formula);
    }
    for (size_t p = 0; in_full && p < kernel->pieces; p++) {
        const char *which = kernel->pieces == 1 ? ": " : p == 0 ? " Model 1: " : " Model 2: ";
        append_number(g_string_append(out, "\t\tRSS"), which, kernel->piece[p].quality.rss);
        append_number(g_string_append(out, "\n\t\tAdjusted R^2"), which,
                      kernel->piece[p].quality.adjusted_r2);
        g_string_append_c(out, '\n');
    }
}

static void append_measurements(GString *out, const tr_models *models, const tr_kernel *kernel)
{
    append_line(out, "\tMetric: ", kernel->metric);
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++) {
        for (size_t k = 0; k < models->dimensions; k++)
            append_number(out, k == 0 ? "\t\tMeasurement point: (" : ",", p->at.x[k]);
        append_number(out, ") Mean: ", p->all.mean);
        append_number(out, " Median: ", p->all.median);
        if (models->averaged && !isnan(p->margin)) {
            append_number(out, " 95% CI: ", p->all.mean - p->margin);
            append_number(out, " to ", p->all.mean + p->margin);
        }
        g_string_append_c(out, '\n');
    }
}

static void append_by_path(tr_sink *out, const tr_models *models, tr_notation notation,
                           bool in_full)
{
    g_autoptr(GPtrArray) kernels = tr_kernels_by_path(models);
    for (size_t i = 0; i < kernels->len; i++) {
        const tr_kernel *kernel = kernels->pdata[i];
        g_autofree char *path = tr_extrap_path(models->tree, kernel->node);
        if (i == 0 || kernel->node != ((tr_kernel *)kernels->pdata[i - 1])->node)
            append_line(out->text, in_full ? "Callpath: " : "", path);
        if (in_full) {
            append_measurements(out->text, models, kernel);
            append_pieces(out->text, models, kernel, notation, true);
        }
        tr_sink_drain(out);
    }
}

bool tr_render_extrap_text(tr_sink *out, const tr_models *models, const char *format,
                           GError **error)
{
    g_autofree char *lower = g_ascii_strdown(format, -1);
    tr_str rest = tr_str_of(lower), preset = tr_str_take_until(&rest, '-');
    tr_notation notation = tr_str_is(rest, "python")  ? TR_NOTATION_PYTHON
                           : tr_str_is(rest, "latex") ? TR_NOTATION_LATEX
                                                      : TR_NOTATION_EXTRAP;
    preset = rest.size == 0 || notation != TR_NOTATION_EXTRAP ? preset : tr_str_of("");
    if (tr_str_is(preset, "all") || tr_str_is(preset, "callpaths")) {
        append_by_path(out, models, notation, tr_str_is(preset, "all"));
    } else if (tr_str_is(preset, "functions")) {
        for (size_t i = 0; i < models->kernels->len; i++)
            append_pieces(out->text, models, &g_array_index(models->kernels, tr_kernel, i),
                          notation, false);
    } else if (tr_str_is(preset, "metrics")) {
        for (tr_kernels kernels = {0}; tr_models_next_metric(models, &kernels);)
            append_line(out->text, "", kernels.first->metric);
    } else if (tr_str_is(preset, "parameters")) {
        for (size_t k = 0; k < models->dimensions; k++)
            append_line(out->text, "", models->parameters[k]);
    } else if (!strchr(format, '{')) {
        return tr_fail(error, TR_ERROR_USAGE,
                       "--print takes all, functions (either with -python or -latex), callpaths, "
                       "metrics, parameters, or a template with {placeholders}; not '%s'",
                       format);
    } else if (!tr_render_template(out, models, format, error)) {
        return false;
    }
    g_string_append_c(out->text, '\n');
    return true;
}
