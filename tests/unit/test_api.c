/* The public API, as a user's program sees it. */
#include "check.h"

#include <glib/gstdio.h>
#include <string.h>

#include <treering/builder.h>
#include <treering/task.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_study, tr_study_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_task, tr_task_free)

static tr_study *read_text(const char *text, unsigned flags, tr_error *err)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    tr_study *study = NULL;
    tr_status status = tr_study_read(&study, (const char *[]){path}, 1, flags, err);
    g_unlink(path);
    assert_int_equal(status, study ? TR_OK : TR_BAD_INPUT);
    return study;
}

#define assert_values(study, view, reduce, ...)                                                    \
    check_values(study, view, reduce, (const double[]){__VA_ARGS__},                               \
                 sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static void check_values(const tr_study *study, tr_view view, tr_reduce reduce,
                         const double *expected, size_t count)
{
    g_autofree double *values = g_new(double, count);
    assert_int_equal(tr_study_node_count(study), count);
    assert_int_equal(tr_study_values(study, 0, NULL, view, reduce, values, NULL), TR_OK);
    for (size_t i = 0; i < count; i++)
        assert_near(values[i], expected[i]);
}

static tr_study *combine(const tr_study *left, tr_operator op, const tr_study *right)
{
    tr_study *result = NULL;
    assert_int_equal(tr_study_combine(&result, left, op, right, NULL), TR_OK);
    return result;
}

TEST(a_study_lists_its_nodes_runs_and_metrics)
{
    g_autoptr(tr_study) study = read_text("main;a 2\nother 4\nmain;b 3\n", 0, NULL);
    assert_string_equal(tr_study_node_name(study, 2), "b");
    assert_int_equal(tr_study_node_parent(study, 2), 0);
    assert_int_equal(tr_study_node_parent(study, 3), TR_NO_NODE);
    assert_null(tr_study_node_name(study, 4));
    assert_int_equal(tr_study_run_count(study), 1);
    assert_string_equal(tr_study_run_metadata(study, 0, "ranks"), "1");
    assert_null(tr_study_run_metadata(study, 0, "absent"));
    assert_int_equal(tr_study_metric_count(study), 1);
    assert_string_equal(tr_study_metric_name(study, 0), "value");
    assert_string_equal(tr_study_metric_unit(study, 0), "");
    assert_values(study, TR_VIEW_STORED, TR_REDUCE_MEAN, NAN, 2, 3, 4);
    assert_values(study, TR_VIEW_INCLUSIVE, TR_REDUCE_MEAN, 5, 2, 3, 4);
}

TEST(failures_explain_themselves)
{
    tr_error err;
    assert_null(read_text("PARAMETER p\nPOINTS 1\nREGION a\nDATA x\n", 0, &err));
    assert_non_null(strstr(err.message, ":4: expected"));
    g_autoptr(tr_study) study = read_text("a 1\n", 0, NULL);
    double value = 0;
    assert_int_equal(
        tr_study_values(study, 0, "valeu", TR_VIEW_STORED, TR_REDUCE_MEAN, &value, &err),
        TR_BAD_REQUEST);
    assert_non_null(strstr(err.message, "did you mean 'value'"));
    assert_int_equal(tr_study_values(study, 1, NULL, TR_VIEW_STORED, TR_REDUCE_MEAN, &value, NULL),
                     TR_BAD_REQUEST);
}

TEST(arithmetic_covers_the_union_of_the_trees)
{
    g_autoptr(tr_study) left = read_text("main 6\nmain;a 5\n", 0, NULL);
    g_autoptr(tr_study) right = read_text("main 2\nmain;b 7\n", 0, NULL);
    g_autoptr(tr_study) sum = combine(left, TR_ADD, right);
    g_autoptr(tr_study) difference = combine(left, TR_SUBTRACT, right);
    g_autoptr(tr_study) product = combine(left, TR_MULTIPLY, right);
    g_autoptr(tr_study) quotient = combine(left, TR_DIVIDE, right);
    g_autoptr(tr_study) nothing = combine(sum, TR_SUBTRACT, sum);
    assert_values(sum, TR_VIEW_INCLUSIVE, TR_REDUCE_MEAN, 20, 5, 7);
    assert_values(difference, TR_VIEW_STORED, TR_REDUCE_MEAN, 4, 5, -7);
    assert_values(product, TR_VIEW_STORED, TR_REDUCE_MEAN, 12, NAN, NAN);
    assert_values(product, TR_VIEW_INCLUSIVE, TR_REDUCE_MEAN, 11 * 9, NAN, NAN);
    assert_values(quotient, TR_VIEW_STORED, TR_REDUCE_MEAN, 3, NAN, NAN);
    assert_values(nothing, TR_VIEW_STORED, TR_REDUCE_MEAN, 0, 0, 0);
}

#define RANKS(rows)                                                                                \
    "{\"data\": [" rows                                                                            \
    "], \"columns\": [\"mpi.rank\", \"time\", \"path\"], \"column_metadata\": "                    \
    "[{\"is_value\": true}, {\"is_value\": true}, {\"is_value\": false}], \"nodes\": "             \
    "[{\"label\": \"main\"}]}"

TEST(arithmetic_pairs_the_ranks_by_number)
{
    g_autoptr(tr_study) left = read_text(RANKS("[0, 5, 0], [1, 1, 0]"), TR_READ_KEEP_RANKS, NULL);
    g_autoptr(tr_study) right = read_text(RANKS("[1, 4, 0], [0, 2, 0]"), TR_READ_KEEP_RANKS, NULL);
    g_autoptr(tr_study) sum = combine(left, TR_ADD, right);
    g_autoptr(tr_study) product = combine(left, TR_MULTIPLY, right);
    assert_values(sum, TR_VIEW_STORED, TR_REDUCE_MAX, 7);
    assert_values(product, TR_VIEW_STORED, TR_REDUCE_MEAN, (5 * 2 + 1 * 4) / 2.0);

    g_autoptr(tr_study) folded = read_text(RANKS("[0, 5, 0], [1, 1, 0]"), 0, NULL);
    tr_study *result = NULL;
    tr_error err;
    assert_int_equal(tr_study_combine(&result, folded, TR_ADD, right, &err), TR_BAD_REQUEST);
    assert_non_null(strstr(err.message, "TR_READ_KEEP_RANKS"));
}

static tr_task *task_on(const tr_study *study, const char *command, const char *option)
{
    tr_task *task = tr_task_new(command);
    tr_task_add_study(task, study, NULL, NULL);
    if (option)
        tr_task_add_word(task, option);
    return task;
}

TEST(a_task_gives_its_table_as_arrays)
{
    g_autoptr(tr_study) study = read_text("main 1\nmain;a 2\n", 0, NULL);
    g_autoptr(tr_task) task = task_on(study, "table", "--inclusive");
    assert_int_equal(tr_task_run(task, NULL), TR_OK);
    const tr_result *result = tr_task_result(task);
    assert_int_equal(tr_result_row_count(result), 2);
    assert_int_equal(tr_result_column_count(result), 4);
    assert_string_equal(tr_result_column_name(result, 1), "path");
    assert_int_equal(tr_result_column_type(result, 1), TR_RESULT_PATH);
    size_t count = 0;
    assert_string_equal(tr_result_texts(result, 1, &count)[tr_result_codes(result, 1)[1]],
                        "main/a");
    assert_int_equal(count, 2);
    assert_near(tr_result_numbers(result, 3)[0], 3);
    assert_null(tr_result_numbers(result, 4));
    assert_string_equal(tr_task_output(task), "");
    assert_int_equal(tr_task_run(task, NULL), TR_BAD_REQUEST);
}

TEST(a_task_gives_text_if_a_format_is_named)
{
    g_autoptr(tr_study) study = read_text("main 1\nmain;a 2\n", 0, NULL);
    g_autoptr(tr_task) task = task_on(study, "export", "--format=folded");
    assert_int_equal(tr_task_run(task, NULL), TR_OK);
    assert_null(tr_task_result(task));
    assert_string_equal(tr_task_output(task), "main 1\nmain;a 2\n");
}

TEST(a_task_takes_part_of_a_study)
{
    g_autoptr(tr_study) study = read_text("main 1\nmain;a 2\nmain;b 4\n", TR_READ_KEEP_RANKS, NULL);
    g_autoptr(tr_task) task = tr_task_new("read");
    tr_task_add_study(task, study, NULL, (const bool[]){true, false, true});
    tr_task_add_word(task, "--dropped=parent");
    assert_int_equal(tr_task_run(task, NULL), TR_OK);
    g_autoptr(tr_study) part = tr_task_take_study(task);
    assert_values(part, TR_VIEW_STORED, TR_REDUCE_MEAN, 1 + 2, 4);
    assert_values(study, TR_VIEW_STORED, TR_REDUCE_MEAN, 1, 2, 4);
}

TEST(a_cancelled_task_has_no_result)
{
    g_autoptr(tr_study) study = read_text("main 1\n", 0, NULL);
    g_autoptr(tr_task) task = task_on(study, "table", NULL);
    tr_task_cancel(task);
    assert_int_equal(tr_task_run(task, NULL), TR_CANCELLED);
    assert_null(tr_task_result(task));
}

static tr_status build(tr_study **study, size_t last_run, tr_error *err)
{
    tr_builder *builder = tr_builder_new(NULL, TR_REDUCE_MEAN);
    size_t run = tr_builder_add_run(builder, "mine");
    tr_builder_set_metadata(builder, run, "size", "30");
    tr_node top = tr_builder_add_node(builder, TR_NO_NODE, "main");
    tr_node below = tr_builder_add_node(builder, top, "a");
    tr_builder_set_rows(builder, 3, (const size_t[]){run, run, last_run},
                        (const tr_node[]){top, top, below}, (const int64_t[]){0, 1, 1}, NULL);
    tr_builder_add_metric(builder, "time", TR_VIEW_EXCLUSIVE, (const double[]){5, 1, 6});
    return tr_builder_finish(study, builder, err);
}

TEST(a_builder_makes_a_study_or_names_its_first_mistake)
{
    g_autoptr(tr_study) study = NULL;
    tr_error err;
    assert_int_equal(build(&study, 1, &err), TR_BAD_REQUEST);
    assert_string_equal(err.message, "row 2 names a run or a node that was not added");
    assert_int_equal(build(&study, 0, &err), TR_OK);
    assert_values(study, TR_VIEW_INCLUSIVE, TR_REDUCE_MAX, 1 + 6, 6);
    assert_string_equal(tr_study_run_metadata(study, 0, "size"), "30");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_study_lists_its_nodes_runs_and_metrics),
        cmocka_unit_test(failures_explain_themselves),
        cmocka_unit_test(arithmetic_covers_the_union_of_the_trees),
        cmocka_unit_test(arithmetic_pairs_the_ranks_by_number),
        cmocka_unit_test(a_task_gives_its_table_as_arrays),
        cmocka_unit_test(a_task_gives_text_if_a_format_is_named),
        cmocka_unit_test(a_task_takes_part_of_a_study),
        cmocka_unit_test(a_cancelled_task_has_no_result),
        cmocka_unit_test(a_builder_makes_a_study_or_names_its_first_mistake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
