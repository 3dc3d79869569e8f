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

bool tr_csv_next(tr_csv *csv)
{
    const char *p = csv->rest.at, *end = p + csv->rest.size;
    if (p == end)
        return false;
    csv->line = ++csv->next_line;
    g_string_truncate(csv->text, 0);
    g_array_set_size(csv->starts, 0);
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
