#include "base/json_writer.h"

#include <math.h>

#include "base/number.h"

static void append_string(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    g_string_append_c(out, '"');
    for (const char *p = valid ? valid : text; *p; p++) {
        if (*p == '"' || *p == '\\')
            g_string_append_c(out, '\\');
        if ((unsigned char)*p < ' ')
            g_string_append_printf(out, "\\u%04x", (unsigned)*p);
        else
            g_string_append_c(out, *p);
    }
    g_string_append_c(out, '"');
}

static void start_line(const tr_json_writer *w, int depth)
{
    g_string_append_c(w->out, '\n');
    for (int blanks = 2 * depth; blanks > 0; blanks--)
        g_string_append_c(w->out, ' ');
}

static void append_separator(const tr_json_writer *w, char separator)
{
    g_string_append_c(w->out, separator);
    if (!w->is_compact)
        g_string_append_c(w->out, ' ');
}

/* Writes what comes before a value, and returns the text to append it to. */
static GString *start_value(tr_json_writer *w, const char *key)
{
    if (w->flat_from > 0 && !w->is_empty) {
        append_separator(w, ',');
    } else if (w->flat_from == 0 && w->depth > 0) {
        if (!w->is_empty)
            g_string_append_c(w->out, ',');
        start_line(w, w->depth);
    }
    w->is_empty = false;
    if (key) {
        append_string(w->out, key);
        append_separator(w, ':');
    }
    return w->out;
}

void tr_json_open(tr_json_writer *w, const char *key, char bracket)
{
    GString *out = start_value(w, key);
    g_string_append_c(out, bracket);
    w->depth++;
    w->is_empty = true;
}

void tr_json_open_flat(tr_json_writer *w, const char *key, char bracket)
{
    tr_json_open(w, key, bracket);
    w->flat_from = w->flat_from > 0 ? w->flat_from : w->depth;
}

void tr_json_close(tr_json_writer *w, char bracket)
{
    if (w->flat_from == 0 && !w->is_empty)
        start_line(w, w->depth - 1);
    if (w->flat_from == w->depth)
        w->flat_from = 0;
    w->is_empty = false;
    g_string_append_c(w->out, bracket);
    if (--w->depth == 0)
        g_string_append_c(w->out, '\n');
    if (w->sink)
        tr_sink_drain(w->sink);
}

void tr_json_put_text(tr_json_writer *w, const char *key, const char *text)
{
    if (text)
        append_string(start_value(w, key), text);
    else
        tr_json_put_null(w, key);
}

void tr_json_put_number(tr_json_writer *w, const char *key, double number)
{
    if (isfinite(number))
        g_string_append(start_value(w, key), tr_number_exact(number).text);
    else
        tr_json_put_null(w, key);
}

void tr_json_put_real(tr_json_writer *w, const char *key, double number)
{
    tr_json_put_number(w, key, number);
    if (isfinite(number) && !strpbrk(tr_number_exact(number).text, ".e"))
        g_string_append(w->out, ".0");
}

void tr_json_put_flag(tr_json_writer *w, const char *key, bool flag)
{
    g_string_append(start_value(w, key), flag ? "true" : "false");
}

void tr_json_put_null(tr_json_writer *w, const char *key)
{
    g_string_append(start_value(w, key), "null");
}

void tr_json_put_written(tr_json_writer *w, const char *key, const char *text)
{
    double number = 0;
    if (text && tr_parse_number(tr_str_of(text), &number) &&
        strcmp(tr_number_exact(number).text, text) == 0)
        tr_json_put_number(w, key, number);
    else
        tr_json_put_text(w, key, text);
}

void tr_json_put_texts(tr_json_writer *w, const char *key, const char *const *texts)
{
    tr_json_open_flat(w, key, '[');
    for (; *texts; texts++)
        tr_json_put_text(w, NULL, *texts);
    tr_json_close(w, ']');
}
