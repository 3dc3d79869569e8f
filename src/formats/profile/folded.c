/* Folded stacks: "main;solve;dot 5" gives the last name an exclusive value of 5. */
#include "base/number.h"
#include "formats/reader.h"

/* Splits off the last word, if it is a number after a blank. A sample may have no stack before it.
 */
static bool take_value(tr_str *line, double *value)
{
    tr_str trimmed = tr_str_trim(*line), text = tr_str_between(line->at, trimmed.at + trimmed.size);
    size_t start = text.size;
    while (start > 0 && !g_ascii_isspace(text.at[start - 1]))
        start--;
    if (start == 0 || !tr_parse_number((tr_str){text.at + start, text.size - start}, value))
        return false;
    *line = (tr_str){text.at, start};
    return true;
}

/* A stack may start with a path such as "//host/app". */
static bool is_comment(tr_str line)
{
    double value = 0;
    line = tr_str_trim(line);
    return line.size == 0 || *line.at == '#' ||
           (tr_str_skip(&line, "//") && !(tr_str_holds(line, ";") && take_value(&line, &value)));
}

/* It has several frames, or ends in what was meant as a number, such as "1,5". */
static bool looks_like_stack(tr_str line)
{
    line = tr_str_trim(line);
    return tr_str_holds(line, ";") || g_ascii_isdigit(line.at[line.size - 1]);
}

static tr_node add_stack(tr_tree *tree, tr_str stack, GError **error)
{
    tr_node row = TR_NO_NODE;
    while (stack.size > 0) {
        tr_str name = tr_str_trim(tr_str_take_until(&stack, ';'));
        if (name.size > 0 && (row = tr_tree_child(tree, row, name, error)) == TR_NO_NODE)
            return row;
    }
    return row == TR_NO_NODE ? tr_tree_child(tree, row, tr_str_of("(no stack)"), error) : row;
}

/* What a profiler printed among its stacks is passed over. A stack without a value is damage. */
static bool read_folded(tr_source *source, GError **error)
{
    tr_run *run = tr_source_add_run(source, NULL);
    tr_stream *in = source->in;
    run->sums_threads = true;
    tr_metric metric = tr_metric_named("value", NULL, NULL);
    metric.is_time = true; /* samples or time, in a unit that only --time-unit can tell */
    tr_column *column = tr_run_column(run, &metric, error);
    size_t stacks = 0, with_two_values = 0, strays = 0;
    for (tr_str line; tr_stream_line(in, &line);) {
        double value = 0, other = 0;
        if (is_comment(line))
            continue;
        if (!take_value(&line, &value)) {
            if (looks_like_stack(line) || tr_stream_line_is_open(in))
                return tr_fail_at(error, in, "expected 'a;b;c VALUE', found '%.*s'",
                                  TR_STR_ARG(line));
            strays++;
            continue;
        }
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
    if (strays > 0)
        tr_note(run->notes, "passed over the lines that are no stacks: %zu", strays);
    return tr_stream_ok(in, error);
}

/* Much text has lines that end in a number. So all lines have to, or else half of them, with a
 * stack of several frames among those. */
static bool sniff_folded(const char *path G_GNUC_UNUSED, tr_str head)
{
    size_t lines = 0, with_value = 0, stacks = 0;
    if (memchr(head.at, '\0', head.size) || tr_fault_of_line_ends(head))
        return false;
    const char *last_end =
        head.size < TR_HEAD_BYTES ? head.at + head.size : memrchr(head.at, '\n', head.size);
    if (!last_end) /* a very deep first stack may not end within the head */
        return tr_str_holds(head, ";");
    for (tr_str rest = tr_str_between(head.at, last_end); rest.size > 0;) {
        tr_str line = tr_str_take_until(&rest, '\n');
        double value = 0;
        if (is_comment(line))
            continue;
        bool has_value = take_value(&line, &value);
        lines++;
        with_value += has_value;
        stacks += (has_value || with_value > 0) && tr_str_holds(line, ";");
    }
    return lines > 0 && (with_value == lines || (stacks > 0 && 2 * with_value >= lines));
}

const tr_reader tr_reader_folded = {
    .name = "folded", .only_if_named = true, .sniff = sniff_folded, .read = read_folded};
