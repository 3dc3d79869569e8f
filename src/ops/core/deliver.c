#include "ops/core/deliver.h"

#include "ops/core/overwrite.h"
#include "render/text/wrap.h"

/* The file that gets the tables; NULL for the stream. */
static const char *tables_path(const tr_request *request)
{
    return tr_names_picture(&request->output, NULL) ? NULL : request->output.path;
}

static bool has_colour(const tr_request *request)
{
    if (request->output.colour != TR_COLOUR_AUTO)
        return request->output.colour == TR_COLOUR_ALWAYS;
    const char *refusal = g_getenv("NO_COLOR");
    return request->destination.is_terminal && !tables_path(request) && !(refusal && *refusal);
}

tr_output tr_output_open(const tr_request *request)
{
    const char *path = tables_path(request);
    tr_style style = {.format = tr_request_format(request)};
    style.colour = style.format == TR_FORMAT_TEXT && has_colour(request);
    style.width = tr_output_width(path ? NULL : request->destination.stream, TR_USUAL_WIDTH);
    if (!path && request->output.format == TR_NOT_GIVEN)
        style.take = request->destination.take;
    return (tr_output){.sink = tr_sink_new(path ? NULL : request->destination.stream),
                       .style = style,
                       .has_picture = request->is_drawn,
                       .options = &request->output,
                       .notes = request->notes};
}

bool tr_output_commit(const tr_request *request, tr_output *out, GError **error)
{
    return tr_save_table(request, out->sink, tables_path(request), error);
}

void tr_output_clear(tr_output *out)
{
    g_clear_pointer(&out->sink, tr_sink_free);
}

static tr_output open_picture(const tr_request *request, const char *path)
{
    tr_output out = {.sink = tr_sink_new(path ? NULL : request->destination.stream),
                     .image = TR_IMAGE_SVG,
                     .has_picture = true,
                     .options = &request->output,
                     .notes = request->notes};
    if (path)
        tr_image_format_of(path, &out.image);
    return out;
}

bool tr_deliver_picture(const tr_analysis *analysis, const char *path, GError **error)
{
    const tr_request *request = analysis->request;
    g_auto(tr_output) out = open_picture(request, path);
    return request->op->draw(analysis, &out, error) && tr_save(request, out.sink, path, error);
}

bool tr_save_chart(const tr_request *request, const tr_chart *chart, const char *path,
                   GError **error)
{
    g_auto(tr_output) out = open_picture(request, path);
    return tr_output_chart(&out, chart, error) && tr_save(request, out.sink, path, error);
}

bool tr_deliver_tables(const tr_analysis *analysis, GError **error)
{
    const tr_request *request = analysis->request;
    if (!request->op->write)
        return true;
    g_auto(tr_output) out = tr_output_open(request);
    return request->op->write(analysis, &out, error) && tr_output_commit(request, &out, error);
}

bool tr_deliver(const tr_analysis *analysis, GError **error)
{
    const tr_request *request = analysis->request;
    if (request->is_drawn && !tr_deliver_picture(analysis, request->output.path, error))
        return false;
    return tr_deliver_tables(analysis, error);
}

bool tr_respond(tr_analysis *analysis, GError **error)
{
    const tr_request *request = analysis->request;
    if (!tr_analysis_run(analysis, error))
        return false;
    if (!tr_is_root_rank(request))
        return true;
    if (!(request->op->deliver ? request->op->deliver : tr_deliver)(analysis, error))
        return false;
    tr_tell_notes(request, request->notes);
    return true;
}

bool tr_print(const tr_request *request, const char *text, GError **error)
{
    g_autoptr(tr_sink) out = tr_sink_new(request->destination.stream);
    g_string_append(out->text, text);
    return tr_sink_commit(out, NULL, error);
}

bool tr_check_output_folder(const tr_request *request, GError **error)
{
    const char *path = request->output.path;
    g_autofree char *folder = g_path_get_dirname(path ? path : "");
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: there is no folder %s", path,
                       folder);
    return !path || tr_may_replace(request, path, error);
}
