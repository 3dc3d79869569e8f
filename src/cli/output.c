#include "cli/output.h"

#include <unistd.h>

#include "base/text.h"
#include "cli/host.h"
#include "report/page.h"

enum { NOT_GIVEN = -1, COLOUR_AUTO = 0, COLOUR_ALWAYS };

cli_output_request cli_output = {.top = NOT_GIVEN, .format = NOT_GIVEN};

static int given_colour;

static struct {
    const char *title, *x_label, *y_label;
    double size[2], limits[2], font;
    bool log, no_legend;
} look = {.limits = {NAN, NAN}};

const cli_option cli_output_options[] = {
    CLI_OUTPUT_OPTION("write to FILE, in the format of its extension"),
    CLI_FORMAT_OPTION,
    {"color", "auto|always|never", "colour text (default: on a terminal, unless NO_COLOR is set)",
     .choice = &given_colour},
    CLI_QUIET_OPTION,
    {0},
};

const cli_option cli_chart_options[] = {
    {"chart-title", "TEXT", "replace the title", .text = &look.title},
    {"chart-xlabel", "TEXT", "replace the label of the x axis", .text = &look.x_label},
    {"chart-ylabel", "TEXT", "replace the label of the y axis", .text = &look.y_label},
    {"chart-figsize", "W H", "the size in inches (default: 12 7)", .numbers = look.size, .count = 2,
     .least = 1, .most = 60},
    {"chart-fontsize", "N", "the size of the text in points", .numbers = &look.font, .least = 3,
     .most = 100},
    {"chart-yaxis-limits", "MIN MAX", "the range of the y axis", .numbers = look.limits,
     .count = 2},
    {"yaxis-log", NULL, "make the y axis logarithmic, base 2", .flag = &look.log},
    {"disable-legend", NULL, "draw no legend", .flag = &look.no_legend},
    {0},
};

bool cli_wants_image(tr_image_format *format)
{
    return cli_output.path && tr_image_format_of(cli_output.path, format);
}

bool cli_has_format(void)
{
    return cli_output.format != NOT_GIVEN;
}

/* A host takes the tables that CSV would have, unless it asks for a format or a file. */
static bool hands_over_tables(void)
{
    return cli_host && !cli_has_format() &&
           (!cli_output.path || cli_wants_image(&(tr_image_format){0}));
}

static tr_format format_of(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path ? path : "", -1);
    return cli_has_format()                   ? (tr_format)cli_output.format
           : hands_over_tables()              ? TR_FORMAT_CSV
           : g_str_has_suffix(lower, ".csv")  ? TR_FORMAT_CSV
           : g_str_has_suffix(lower, ".json") ? TR_FORMAT_JSON
           : g_str_has_suffix(lower, ".md")   ? TR_FORMAT_MD
                                              : TR_FORMAT_TEXT;
}

bool cli_is_for_people(void)
{
    tr_format format = format_of(cli_output.path);
    return format == TR_FORMAT_TEXT || format == TR_FORMAT_MD;
}

size_t cli_top(size_t usual)
{
    return cli_output.top != NOT_GIVEN ? (size_t)cli_output.top
           : cli_is_for_people()       ? usual
                                       : SIZE_MAX;
}

static bool is_terminal(int descriptor)
{
    return !cli_host && isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

FILE *cli_stdout(void)
{
    return cli_host ? cli_host->output : stdout;
}

cli_page cli_page_open(void)
{
    tr_image_format image = TR_IMAGE_SVG;
    const char *path = cli_wants_image(&image) ? NULL : cli_output.path;
    const char *no_colour = g_getenv("NO_COLOR");
    bool colour =
        given_colour == COLOUR_ALWAYS || (given_colour == COLOUR_AUTO && !path &&
                                          is_terminal(STDOUT_FILENO) && !(no_colour && *no_colour));
    tr_format format = format_of(path);
    return (cli_page){.sink = tr_sink_new(path ? NULL : cli_stdout()),
                      .style = {.format = format,
                                .colour = colour && format == TR_FORMAT_TEXT,
                                .take = hands_over_tables() ? cli_host->take_table : NULL}};
}

bool cli_page_close(cli_page page, GError **error)
{
    g_autoptr(tr_sink) sink = page.sink;
    return tr_sink_commit(sink, cli_output.path, error);
}

bool cli_print_table(const tr_table *table, GError **error)
{
    cli_page page = cli_page_open();
    tr_render_table(page.sink, table, page.style);
    return cli_page_close(page, error);
}

bool cli_check_output_folder(GError **error)
{
    g_autofree char *folder = g_path_get_dirname(cli_output.path ? cli_output.path : "");
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ||
           tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: there is no folder %s",
                   cli_output.path, folder);
}

static void replace(char **text, const char *with)
{
    if (with) {
        g_free(*text);
        *text = g_strdup(with);
    }
}

bool cli_save_chart(tr_chart *chart, const char *path, GError **error)
{
    if (look.limits[0] >= look.limits[1])
        return tr_fail(error, TR_ERROR_USAGE, "--chart-yaxis-limits needs MIN below MAX");
    if (look.title)
        g_clear_pointer(&chart->subtitle, g_free);
    replace(&chart->title, look.title);
    replace(&chart->x.label, look.x_label);
    replace(&chart->y.label, look.y_label);
    if (look.size[0] > 0) {
        chart->width_in = look.size[0];
        chart->height_in = look.size[1];
    }
    chart->font_pt = look.font;
    chart->y.min = look.limits[0];
    chart->y.max = look.limits[1];
    chart->y.log_base = look.log ? 2 : chart->y.log_base;
    chart->no_legend |= look.no_legend;

    tr_image_format format = TR_IMAGE_SVG;
    tr_image_format_of(path, &format);
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    return tr_render_chart(sink, chart, format, error) && tr_sink_commit(sink, path, error);
}

static void print_message(const char *kind, const char *text)
{
    g_autofree char *line = tr_text_printable(text);
    if (cli_host)
        tr_note(cli_host->notes, "%s", line);
    else
        (void)fprintf(stderr, "treering: %s%s\n", kind, line);
}

void cli_print_notes(tr_notes *notes)
{
    for (size_t i = 0; !cli_output.quiet && i < notes->len; i++)
        print_message("note: ", notes->pdata[i]);
    g_ptr_array_set_size(notes, 0);
}

/* Any other name gets text, which these would pass off as something else. */
static bool check_extension(const cli_command *command, const char *path, GError **error)
{
    static GRegex *others;
    if (!command->draws && cli_wants_image(&(tr_image_format){0}))
        return tr_fail(error, TR_ERROR_USAGE, "`%s` draws no chart, so it cannot write %s",
                       command->name, path);
    if (!command->makes_page && tr_is_page_name(path))
        return tr_fail(error, TR_ERROR_USAGE,
                       "`%s` makes no page, so it cannot write %s; `treering report` does",
                       command->name, path);
    return !tr_text_matches(&others,
                            "\\.(jpe?g|gif|webp|tiff?|bmp|e?ps|tex|tsv|xlsx?|ods|parquet|xml|ya?ml|"
                            "gz|bz2|xz|zst|zip)$",
                            path) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "cannot write %s in the format that its name promises; `treering %s --help` "
                   "lists the formats",
                   path, command->name);
}

bool cli_execute(const cli_command *command, GPtrArray *operands, GError **error)
{
    if (cli_output.path && !check_extension(command, cli_output.path, error))
        return false;
    g_autoptr(tr_notes) notes = tr_notes_new();
    if (!command->run(operands, notes, error))
        return false;
    cli_print_notes(notes);
    return true;
}

void cli_print_error(const GError *error)
{
    print_message("", error->message);
}

static bool bar_is_shown;

void cli_show_bar(const char *label, double fraction, const char *text)
{
    enum { WIDTH = 20 };
    if (cli_output.quiet || !is_terminal(STDERR_FILENO))
        return;
    g_autofree char *done = g_strnfill((size_t)(fraction * WIDTH), '#');
    (void)fprintf(stderr, "\r%s [%-*s] %3d%% %s\033[K", label, WIDTH, done, (int)(100 * fraction),
                  text);
    bar_is_shown = true;
}

void cli_show_progress(double fraction)
{
    cli_show_bar("reading", fraction, "");
}

void cli_end_progress(void)
{
    if (bar_is_shown)
        (void)fputs("\r\033[K", stderr);
    bar_is_shown = false;
}
