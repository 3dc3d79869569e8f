/* Where results and messages go. */
#pragma once

#include "cli/options.h"
#include "render/chart/chart.h"
#include "render/table.h"

extern const cli_option cli_output_options[], cli_chart_options[];

/* Single options, for commands that do not take the whole table. */
typedef struct {
    const char *path;
    bool quiet;
    int top, format;
    bool gate_failed; /* a command sets it, for the exit status 1 */
    int signal;       /* that interrupted it */
} cli_output_request;

extern cli_output_request cli_output;

// clang-format off
#define CLI_OUTPUT_OPTION(help) {"output", "FILE", help, 'o', .text = &cli_output.path}
#define CLI_FORMAT_OPTION {"format", "text|csv|json|md", "the format of tables", 'f', .choice = &cli_output.format}
#define CLI_QUIET_OPTION {"quiet", NULL, "print no notes and no progress", 'q', .flag = &cli_output.quiet}
#define CLI_TOP_OPTION {"top", "N", "list only N regions (CSV and JSON have all by default)", \
                        .integer = &cli_output.top, .most = G_MAXINT}
// clang-format on

/** The number after --top; without one, `usual` if the table is for people, or else all. */
size_t cli_top(size_t usual);

/** True if -o names a picture, whose format is then set. Tables go to standard output then. */
bool cli_wants_image(tr_image_format *format);

/** True if tables go out as text or Markdown. */
bool cli_is_for_people(void);

/** True if --format was given. */
bool cli_has_format(void);

typedef struct {
    tr_sink *sink;
    tr_style style;
} cli_page;

/** Standard output, or what stands for it inside another program. */
FILE *cli_stdout(void);

/** Starts the command's textual result, for standard output or the file after -o. */
cli_page cli_page_open(void);

/** Writes the page out, and frees it. */
bool cli_page_close(cli_page page, GError **error);

static inline bool cli_page_is_for_people(cli_page page)
{
    return page.style.format == TR_FORMAT_TEXT || page.style.format == TR_FORMAT_MD;
}

/** A page with just this table. */
bool cli_print_table(const tr_table *table, GError **error);

/** Fails if -o names a file in no folder. For a command that measures, to call before it does. */
bool cli_check_output_folder(GError **error);

/** Applies the chart options, and writes the chart to `path` in the format of its extension. */
bool cli_save_chart(tr_chart *chart, const char *path, GError **error);

/** Runs a command whose options are parsed. A failure is one line, so notes come only with a
 * result. */
bool cli_execute(const cli_command *command, GPtrArray *operands, GError **error);

/** Print to standard error, as one printable line each. Notes are removed as they are printed. */
void cli_print_notes(tr_notes *notes);
void cli_print_error(const GError *error);

/** A progress bar, if standard error is a terminal. */
void cli_show_bar(const char *label, double fraction, const char *text);
void cli_show_progress(double fraction); /* of reading */
void cli_end_progress(void);
