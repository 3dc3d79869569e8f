/* The public API, as a user's program sees it. */
#include "check.h"

#include <glib/gstdio.h>
#include <string.h>

#include <treering/study.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_study, tr_study_free)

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
    assert_null(read_text("a 1\nb\n", 0, &err));
    assert_non_null(strstr(err.message, ":2: expected"));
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_study_lists_its_nodes_runs_and_metrics),
        cmocka_unit_test(failures_explain_themselves),
        cmocka_unit_test(arithmetic_covers_the_union_of_the_trees),
        cmocka_unit_test(arithmetic_pairs_the_ranks_by_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
