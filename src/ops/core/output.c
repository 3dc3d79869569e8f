#include "ops/core/output.h"

const tr_option tr_output_section[] = {
    TR_OUTPUT_OPTION("write to FILE, in the format of its extension"),
    TR_FORMAT_OPTION,
    {"color", "auto|always|never", "colour text (default: on a terminal, unless NO_COLOR is set)",
     TR_OUTPUT(colour)},
    TR_QUIET_OPTION,
    {0},
};

const tr_option tr_chart_section[] = {
    {"chart-title", "TEXT", "replace the title", TR_OUTPUT(title)},
    {"chart-xlabel", "TEXT", "replace the label of the x axis", TR_OUTPUT(x_label)},
    {"chart-ylabel", "TEXT", "replace the label of the y axis", TR_OUTPUT(y_label)},
    {"chart-figsize", "W H", "the size in inches (default: 12 7)", TR_OUTPUT(size_in), .count = 2,
     .min = 1, .max = 60},
    {"chart-fontsize", "N", "the size of the text in points", TR_OUTPUT(font_pt), .min = 3,
     .max = 100},
    {"chart-yaxis-limits", "MIN MAX", "the range of the y axis", TR_OUTPUT(y_limits), .count = 2,
     .usual = NAN},
    {"yaxis-log", NULL, "make the y axis logarithmic, base 2", TR_OUTPUT(log_y)},
    {"disable-legend", NULL, "draw no legend", TR_OUTPUT(no_legend)},
    {0},
};

bool tr_names_picture(const tr_output_options *options, tr_image_format *format)
{
    return options->path &&
           tr_image_format_of(options->path, format ? format : &(tr_image_format){0});
}

tr_format tr_request_format(const tr_request *request)
{
    const tr_output_options *options = &request->output;
    if (options->format != TR_NOT_GIVEN)
        return (tr_format)options->format;
    if (!options->path || tr_names_picture(options, NULL))
        return request->destination.take.call ? TR_FORMAT_CSV : TR_FORMAT_TEXT;
    g_autofree char *path = g_ascii_strdown(options->path, -1);
    return g_str_has_suffix(path, ".csv")    ? TR_FORMAT_CSV
           : g_str_has_suffix(path, ".json") ? TR_FORMAT_JSON
           : g_str_has_suffix(path, ".md")   ? TR_FORMAT_MD
                                             : TR_FORMAT_TEXT;
}

size_t tr_output_rows(const tr_output *out, size_t usual)
{
    return tr_output_series(out, tr_output_is_for_people(out) ? usual : SIZE_MAX);
}

size_t tr_output_series(const tr_output *out, size_t usual)
{
    return out->options->top == TR_NOT_GIVEN ? usual : (size_t)out->options->top;
}

void tr_output_table(tr_output *out, const tr_table *table)
{
    tr_render_table(out->sink, table, out->style);
}

static void replace(char **text, const char *with)
{
    *text = with ? (char *)with : *text;
}

bool tr_output_chart(tr_output *out, const tr_chart *chart, GError **error)
{
    const tr_output_options *look = out->options;
    if (!chart)
        return false;
    if (look->y_limits[0] >= look->y_limits[1])
        return tr_fail(error, TR_ERROR_USAGE, "--chart-yaxis-limits needs MIN below MAX");
    tr_chart shown = *chart; /* borrows everything */
    shown.subtitle = look->title ? NULL : shown.subtitle;
    replace(&shown.title, look->title);
    replace(&shown.x.label, look->x_label);
    replace(&shown.y.label, look->y_label);
    if (look->size_in[0] > 0) {
        shown.width_in = look->size_in[0];
        shown.height_in = look->size_in[1];
    }
    shown.font_pt = look->font_pt;
    shown.y.min = look->y_limits[0];
    shown.y.max = look->y_limits[1];
    shown.y.log_base = look->log_y ? 2 : shown.y.log_base;
    shown.no_legend |= look->no_legend;
    return tr_render_chart(out->sink, &shown, out->image, error);
}
