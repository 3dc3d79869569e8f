/* Folded stacks: "main;solve;dot 5" gives the last name an exclusive value of 5. */
#include "base/number.h"
#include "formats/profile/reader.h"

static bool is_blank(tr_str line)
{
    line = tr_str_trim(line);
    return line.size == 0 || *line.at == '#';
}

/* Splits off the last word, if it is a number and something comes before it. */
static bool take_value(tr_str *line, double *value)
{
    tr_str text = tr_str_trim(*line);
    size_t start = text.size;
    while (start > 0 && !g_ascii_isspace(text.at[start - 1]))
        start--;
    if (start == 0 || !tr_parse_number((tr_str){text.at + start, text.size - start}, value))
        return false;
    *line = (tr_str){text.at, start};
    return true;
}

static tr_node add_stack(tr_tree *tree, tr_str stack, GError **error)
{
    tr_node row = TR_NO_NODE;
    for (const char *p = stack.at, *end = p + stack.size;; p++) {
        const char *stop = tr_find_byte(p, end, ';');
        row = tr_tree_child(tree, row, tr_str_trim(tr_str_between(p, stop)), error);
        if (row == TR_NO_NODE || stop == end)
            return row;
        p = stop;
    }
}

static bool read_folded(tr_source *source, GError **error)
{
    tr_run *run = tr_source_add_run(source, NULL);
    tr_stream *in = source->in;
    run->sums_threads = true;
    tr_metric metric = tr_metric_named("value", NULL, NULL);
    metric.is_time = true; /* samples or time, in a unit that only --time-unit can tell */
    tr_column *column = tr_run_column(run, &metric, error);
    size_t stacks = 0, with_two_values = 0;
    for (tr_str line; tr_stream_line(in, &line);) {
        double value = 0, other = 0;
        if (is_blank(line))
            continue;
        if (!take_value(&line, &value))
            return tr_fail_at(error, in, "expected 'a;b;c VALUE', found '%.*s'", TR_STR_ARG(line));
        tr_node row = add_stack(run->tree, line, error);
        if (row == TR_NO_NODE)
            return tr_stream_blame(in, error);
        tr_column_add(column, row, TR_WHOLE_RUN, value);
        stacks++;
        with_two_values += take_value(&line, &other);
    }
    if (stacks > 1 && with_two_values == stacks)
        return tr_fail_at(error, in,
                          "every line ends in two numbers, as in a differential file; give each "
                          "column a file of its own");
    return tr_stream_ok(in, error);
}

static bool sniff_folded(const char *path G_GNUC_UNUSED, tr_str head)
{
    for (const char *p = head.at, *end = p + head.size; p < end; p++) {
        tr_str line = tr_str_between(p, tr_find_byte(p, end, '\n'));
        double value = 0;
        p += line.size;
        if (!is_blank(line)) /* a very deep first stack may not end within the head */
            return !memchr(line.at, '\0', line.size) && !tr_str_holds(tr_str_trim(line), "\r") &&
                   (take_value(&line, &value) ||
                    (line.size > 4096 && p == end && memchr(line.at, ';', line.size)));
    }
    return false;
}

const tr_reader tr_reader_folded = {
    .name = "folded", .only_if_named = true, .sniff = sniff_folded, .read = read_folded};
