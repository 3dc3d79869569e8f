#include "base/json_writer.h"

#include "base/number.h"

static bool is_just_opened(const GString *out)
{
    return out->str[out->len - 1] == '{' || out->str[out->len - 1] == '[';
}

static GString *start_value(const tr_json_writer *w, const char *key)
{
    bool is_first = w->depth == 0 || is_just_opened(w->out);
    if (w->flat_from > 0)
        g_string_append(w->out, is_first ? "" : ", ");
    else if (w->depth > 0)
        g_string_append_printf(w->out, "%s\n%*s", is_first ? "" : ",", 2 * w->depth, "");
    if (key)
        tr_json_append_string(w->out, key);
    return g_string_append(w->out, key ? ": " : "");
}

void tr_json_open(tr_json_writer *w, const char *key, char bracket)
{
    g_string_append_c(start_value(w, key), bracket);
    w->depth++;
}

void tr_json_open_flat(tr_json_writer *w, const char *key, char bracket)
{
    tr_json_open(w, key, bracket);
    w->flat_from = w->flat_from > 0 ? w->flat_from : w->depth;
}

void tr_json_close(tr_json_writer *w, char bracket)
{
    if (w->flat_from == 0 && !is_just_opened(w->out))
        g_string_append_printf(w->out, "\n%*s", 2 * (w->depth - 1), "");
    w->flat_from = w->flat_from == w->depth ? 0 : w->flat_from;
    g_string_append(g_string_append_c(w->out, bracket), --w->depth == 0 ? "\n" : "");
}

void tr_json_put_text(tr_json_writer *w, const char *key, const char *text)
{
    tr_json_append_string(start_value(w, key), text);
}

void tr_json_put_number(tr_json_writer *w, const char *key, double number)
{
    tr_json_append_number(start_value(w, key), number);
}

void tr_json_put_flag(tr_json_writer *w, const char *key, bool flag)
{
    g_string_append(start_value(w, key), flag ? "true" : "false");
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
