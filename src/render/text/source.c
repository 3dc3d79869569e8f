#include "render/text/source.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "render/terminal.h"
#include "render/text/wrap.h"

enum { FILE_COLUMN, SHARE, SECONDS, NUMBER, TEXT };
enum { NUMBERS_WIDTH = 25 };

/* A line that is too long loses its end, as in an editor that does not wrap. */
static void append_code(GString *out, const char *text, size_t room)
{
    g_autofree char *code = tr_text_printable(text), *shown = tr_text_without_end(code, room);
    g_string_append(out, shown);
}

void tr_render_source(tr_sink *out, const tr_table *table, size_t width)
{
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        const char *file = tr_table_cell(table, row, FILE_COLUMN).text,
                   *text = tr_table_cell(table, row, TEXT).text;
        double seconds = tr_table_cell(table, row, SECONDS).number,
               number = tr_table_cell(table, row, NUMBER).number;
        if (row == 0 || !g_str_equal(file, tr_table_cell(table, row - 1, FILE_COLUMN).text)) {
            tr_text_append_printable(g_string_append_c(out->text, '\n'), file);
            g_string_append_printf(out->text, "\n%6s %9s %6s\n", "share", "own [s]", "line");
        } else if (text && number != tr_table_cell(table, row - 1, NUMBER).number + 1) {
            g_string_append_printf(out->text, "%23s\n", "...");
        }
        g_string_append_printf(
            out->text, "%6s %9s %6.0f%s",
            isnan(seconds) ? "" : tr_print_share(tr_table_cell(table, row, SHARE).number).text,
            isnan(seconds) ? "" : tr_number_fixed(seconds, 3, false).text, number,
            text && *text ? "  " : "");
        append_code(out->text, text ? text : "", width > 0 ? width - NUMBERS_WIDTH : SIZE_MAX);
        g_string_append_c(out->text, '\n');
    }
}
