#include "base/csv.h"

tr_csv *tr_csv_new(tr_str text, char separator)
{
    tr_csv *csv = g_new(tr_csv, 1);
    *csv = (tr_csv){.rest = text,
                    .separator = separator,
                    .text = g_string_new(NULL),
                    .starts = g_array_new(false, false, sizeof(size_t))};
    return csv;
}

void tr_csv_free(tr_csv *csv)
{
    g_string_free(csv->text, true);
    g_array_unref(csv->starts);
    g_free(csv);
}

/* Returns what follows the closing quote. */
static const char *take_quoted(tr_csv *csv, const char *p, const char *end)
{
    for (p++; p < end; p++) {
        if (*p == '"' && (++p == end || *p != '"'))
            return p;
        csv->next_line += *p == '\n';
        if (*p != '\r')
            g_string_append_c(csv->text, *p);
    }
    csv->quote_is_open = true;
    return end;
}

static bool start_row(tr_csv *csv)
{
    if (csv->rest.size == 0)
        return false;
    csv->line = ++csv->next_line;
    g_string_truncate(csv->text, 0);
    g_array_set_size(csv->starts, 0);
    return true;
}

bool tr_csv_next(tr_csv *csv)
{
    const char *p = csv->rest.at, *end = p + csv->rest.size;
    if (!start_row(csv))
        return false;
    do {
        size_t start = csv->text->len;
        while (p < end && *p == ' ')
            p++;
        const char *plain = p = p < end && *p == '"' ? take_quoted(csv, p, end) : p;
        while (p < end && *p != csv->separator && *p != '\n' && *p != '\r')
            p++;
        g_string_append_c(g_string_append_len(csv->text, plain, p - plain), '\0');
        g_strstrip(csv->text->str + start);
        g_array_append_val(csv->starts, start);
        csv->is_open = p == end;
    } while (p < end && *p++ == csv->separator);
    p += p < end && p[-1] == '\r' && *p == '\n';
    csv->rest = tr_str_between(p, end);
    return true;
}

bool tr_csv_take_line(tr_csv *csv, tr_str *line)
{
    const char *p = csv->rest.at, *end = p + csv->rest.size;
    if (!start_row(csv))
        return false;
    while (p < end && *p != '\n' && *p != '\r')
        p++;
    *line = tr_str_between(csv->rest.at, p);
    csv->is_open = p == end;
    p += p + 1 < end && p[0] == '\r' && p[1] == '\n';
    csv->rest = tr_str_between(p + (p < end), end);
    return true;
}

void tr_csv_add_cell(tr_csv *csv, tr_str cell)
{
    g_array_append_vals(csv->starts, &(size_t){csv->text->len}, 1);
    g_string_append_c(g_string_append_len(csv->text, cell.at, (gssize)cell.size), '\0');
}

char tr_csv_separator(tr_str headings)
{
    char best = ',';
    size_t most = 1;
    for (const char *separator = TR_CSV_SEPARATORS; *separator; separator++) {
        g_autoptr(tr_csv) csv = tr_csv_new(headings, *separator);
        if (tr_csv_next(csv) && csv->starts->len > most) {
            best = *separator;
            most = csv->starts->len;
        }
    }
    return best;
}
