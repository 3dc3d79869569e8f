/* Rendering an analysis into memory. */
#include "api/api.h"
#include "ops/core/deliver.h"
#include "ops/core/parse.h"

G_STATIC_ASSERT((int)TR_FORM_CSV == TR_FORMAT_CSV && (int)TR_FORM_JSON == TR_FORMAT_JSON &&
                (int)TR_FORM_MARKDOWN == TR_FORMAT_MD);

static bool is_picture(tr_form form)
{
    return form == TR_FORM_SVG || form == TR_FORM_PNG || form == TR_FORM_PDF;
}

bool api_choose_form(tr_request *request, tr_form form, GError **error)
{
    const tr_op *op = request->op;
    if ((unsigned)form > TR_FORM_HTML)
        return tr_fail(error, TR_ERROR_USAGE, "%d is no form", form);
    if (is_picture(form) && !op->draw)
        return tr_fail(error, TR_ERROR_USAGE, "`%s` draws no chart", op->name);
    if (form == TR_FORM_HTML && !op->makes_page)
        return tr_fail(error, TR_ERROR_USAGE, "`%s` makes no page", op->name);
    if (form <= TR_FORM_MARKDOWN && (!op->write || op->makes_page))
        return tr_fail(error, TR_ERROR_USAGE, "`%s` gives no table", op->name);
    request->output.path = NULL;
    request->output.format = form <= TR_FORM_MARKDOWN ? (int)form : TR_FORMAT_TEXT;
    request->is_drawn = is_picture(form);
    return true;
}

bool tr_analysis_passed(const tr_analysis *analysis)
{
    return !analysis->gate_failed;
}

bool tr_analysis_renders_with(const tr_analysis *analysis, const char *option)
{
    const tr_option *known = tr_find_option(analysis->request, option);
    return known && known->home == TR_IN_OUTPUT;
}

/* A request of its own for each rendering, so that the analysis stays as it is. */
static tr_request *request_to_show(const tr_analysis *analysis)
{
    tr_request *shown = tr_request_new(analysis->request->op);
    shown->output = analysis->request->output;
    return shown;
}

static bool apply_words(tr_request *shown, const char *const *words, GError **error)
{
    bool help = false;
    if (!tr_parse_words(shown, (char *const *)words, &help, error))
        return false;
    if (help || shown->inputs->len > 0)
        return tr_fail(error, TR_ERROR_USAGE, "rendering takes options only, and no '%s'",
                       help ? "--help" : (char *)shown->inputs->pdata[0]);
    for (size_t i = 0; i < shown->known->len; i++) {
        const tr_option *option = &g_array_index(shown->known, tr_option, i);
        if (option->home != TR_IN_OUTPUT && tr_option_is_given(shown, option))
            return tr_fail(error, TR_ERROR_USAGE, "--%s asks for another analysis", option->name);
    }
    return true;
}

static bool render(tr_buffer *buffer, const tr_analysis *analysis, const tr_render_options *given,
                   GError **error)
{
    g_autoptr(tr_request) shown = request_to_show(analysis);
    tr_render_options o;
    if (!api_copy_options(&o, sizeof o, given, error) ||
        (o.words && !apply_words(shown, o.words, error)) ||
        (o.chart && !tr_set_option(shown, "chart", o.chart, error)) ||
        !api_choose_form(shown, o.form, error))
        return false;
    if (o.top > 0)
        shown->output.top = (int)MIN(o.top, G_MAXINT);
    g_auto(tr_output) out = tr_output_open(shown);
    out.image = o.form == TR_FORM_PNG   ? TR_IMAGE_PNG
                : o.form == TR_FORM_PDF ? TR_IMAGE_PDF
                                        : TR_IMAGE_SVG;
    if (!(shown->is_drawn ? shown->op->draw : shown->op->write)(analysis, &out, error))
        return false;
    tr_tell_notes(shown, shown->notes);
    buffer->size = out.sink->text->len;
    buffer->data = g_string_free(out.sink->text, false);
    out.sink->text = g_string_new(NULL);
    return true;
}

tr_status tr_analysis_render(tr_buffer *out, tr_context *context, const tr_analysis *analysis,
                             const tr_render_options *options, tr_error *err)
{
    *out = (tr_buffer){0};
    api_call call = api_begin(context);
    if (!call.error)
        render(out, analysis, options, &call.error);
    tr_status status = api_end(&call, err);
    if (status != TR_OK)
        tr_buffer_clear(out);
    return status;
}

void tr_buffer_clear(tr_buffer *buffer)
{
    g_free(buffer->data);
    *buffer = (tr_buffer){0};
}

static bool take_table(tr_result **table, const tr_analysis *analysis, GError **error)
{
    g_autoptr(tr_request) shown = request_to_show(analysis);
    if (!api_choose_form(shown, TR_FORM_CSV, error))
        return false;
    g_auto(tr_output) out = tr_output_open(shown);
    out.style.take = api_take_table(table);
    if (!shown->op->write(analysis, &out, error))
        return false;
    tr_tell_notes(shown, shown->notes);
    return *table || tr_fail(error, TR_ERROR_USAGE, "`%s` gives no table", shown->op->name);
}

tr_status tr_analysis_table(tr_result **out, tr_context *context, const tr_analysis *analysis,
                            tr_error *err)
{
    *out = NULL;
    api_call call = api_begin(context);
    if (!call.error)
        take_table(out, analysis, &call.error);
    tr_status status = api_end(&call, err);
    if (status != TR_OK)
        g_clear_pointer(out, tr_result_free);
    return status;
}
