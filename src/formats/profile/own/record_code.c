#include "formats/profile/own/record_code.h"

#include <math.h>

static void put_seconds(tr_json_writer *w, const char *key, double seconds)
{
    tr_json_put_number(w, key, round(seconds * 1e6) / 1e6);
}

/* The lines of one file stand together, each as its number and its time. */
static void put_lines(tr_json_writer *w, const GArray *lines)
{
    const tr_line *all = (const void *)lines->data;
    tr_json_open(w, "files", '[');
    for (size_t i = 0; i < lines->len;) {
        const char *file = all[i].file;
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_text(w, "path", file);
        tr_json_open(w, "lines", '[');
        for (; i < lines->len && all[i].file == file; i++) {
            tr_json_open(w, NULL, '[');
            tr_json_put_number(w, NULL, all[i].number);
            put_seconds(w, NULL, all[i].seconds);
            tr_json_close(w, ']');
        }
        tr_json_close(w, ']');
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

static void put_function(tr_json_writer *w, const tr_function *function)
{
    tr_json_open_flat(w, NULL, '{');
    tr_json_put_text(w, "name", function->name);
    tr_json_put_text(w, "module", function->module);
    put_seconds(w, "cpu_time", function->seconds);
    tr_json_open(w, "instructions", '{');
    for (int kind = 0; kind < TR_INSTRUCTION_KINDS; kind++)
        if (function->mix.seconds[kind] > 0)
            put_seconds(w, TR_INSTRUCTION_WORDS[kind], function->mix.seconds[kind]);
    tr_json_close(w, '}');
    put_lines(w, function->lines);
    tr_json_close(w, '}');
}

void tr_put_record_code(tr_json_writer *w, const tr_code *code)
{
    tr_json_open(w, "code", '{');
    tr_json_put_number(w, "samples", code->samples);
    tr_json_put_number(w, "dropped", code->dropped);
    put_seconds(w, "cpu_time", code->seconds);
    tr_json_open(w, "functions", '[');
    for (size_t i = 0; i < code->functions->len; i++)
        put_function(w, &g_array_index(code->functions, tr_function, i));
    tr_json_close(w, ']');
    tr_json_close(w, '}');
}

static double amount_in(const tr_json *object, const char *key)
{
    double amount = tr_json_number_in(object, key);
    return isfinite(amount) && amount > 0 ? amount : 0;
}

static void read_file(const tr_json *file, GArray *lines)
{
    const char *path = tr_json_string_in(file, "path");
    const tr_json *list = tr_json_get(file, "lines", TR_JSON_ARRAY);
    if (!path || !list)
        return;
    TR_JSON_EACH (pair, list) {
        if (pair->type != TR_JSON_ARRAY || pair->items.count != 2 ||
            pair[1].type != TR_JSON_NUMBER || pair[2].type != TR_JSON_NUMBER ||
            !(pair[1].number >= 1 && pair[1].number < G_MAXINT / 2 && pair[2].number >= 0))
            continue;
        tr_line line = {g_intern_string(path), (int)pair[1].number, pair[2].number};
        g_array_append_val(lines, line);
    }
}

static void read_function(const tr_json *item, tr_code *code)
{
    const char *name = tr_json_string_in(item, "name");
    if (!name)
        return;
    tr_function *function = tr_code_add_function(code, name, tr_json_string_in(item, "module"));
    const tr_json *mix = tr_json_get(item, "instructions", TR_JSON_OBJECT),
                  *files = tr_json_get(item, "files", TR_JSON_ARRAY);
    function->seconds = amount_in(item, "cpu_time");
    for (int kind = 0; kind < TR_INSTRUCTION_KINDS; kind++)
        function->mix.seconds[kind] = amount_in(mix, TR_INSTRUCTION_WORDS[kind]);
    if (files)
        TR_JSON_EACH (file, files)
            read_file(file, function->lines);
}

tr_code *tr_read_record_code(const tr_json *profile)
{
    const tr_json *given = tr_json_get(profile, "code", TR_JSON_OBJECT),
                  *functions = tr_json_get(given, "functions", TR_JSON_ARRAY);
    if (!functions)
        return NULL;
    tr_code *code = tr_code_new();
    code->samples = amount_in(given, "samples");
    code->dropped = amount_in(given, "dropped");
    code->seconds = amount_in(given, "cpu_time");
    TR_JSON_EACH (item, functions)
        read_function(item, code);
    return code;
}
