#include "formats/table/separator.h"

#include <math.h>

#include "formats/table/cells.h"
#include "formats/table/heading_rows.h"
#include "formats/table/rows.h"

/* Each number that stands under a heading counts, and those of a table without headings a little.
 * Almost any text has words between blanks, so there the table has to be evident. */
static size_t score_separator(tr_str text, char separator)
{
    enum { ROWS_TO_JUDGE_BY = 200, UNDER_HEADING = 4 };
    g_autoptr(tr_rows) rows = tr_rows_new(text, separator);
    size_t score = 0, bare = 0, table = 0;
    bool has_axis = false, starts_with_numbers = true;
    for (size_t count = 0; count < ROWS_TO_JUDGE_BY && tr_rows_next(rows); count++) {
        if (rows->table != table && rows->headings) {
            tr_heading_row row = tr_judge_headings(rows->headings);
            has_axis |= row.axes > 0 &&
                        (row.known > 1 || row.has_counts || !isnan(tr_rows_first_number(rows)));
            score += tr_are_sure_headings(&row) && separator != ' ';
        }
        table = rows->table;
        starts_with_numbers &= !isnan(tr_rows_first_number(rows));
        for (size_t c = 0; tr_rows_width(rows) <= rows->width && c < rows->width; c++) {
            bool is_number = tr_cell_is_number(tr_csv_cell(rows->csv, c));
            bare += is_number && !rows->headings;
            score += is_number && rows->headings && *(char *)rows->headings->pdata[c];
        }
    }
    bool is_plain = starts_with_numbers && !rows->has_prose;
    return (separator != ' ' || has_axis || is_plain ? UNDER_HEADING * score : 0) +
           (is_plain ? bare : 0);
}

char tr_find_separator(tr_str text)
{
    enum { BYTES_TO_JUDGE_BY = 1 << 18 };
    text.size = MIN(text.size, BYTES_TO_JUDGE_BY);
    char best = 0;
    size_t best_score = 0;
    for (const char *separator = TR_CSV_SEPARATORS " "; *separator; separator++) {
        bool may_part = !memchr(text.at, '\0', text.size) &&
                        (*separator == ' ' || memchr(text.at, *separator, text.size));
        size_t score = may_part ? score_separator(text, *separator) : 0;
        if (score > best_score) {
            best = *separator;
            best_score = score;
        }
    }
    return best;
}
