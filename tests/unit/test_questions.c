/* The typed functions, and the analyses that they give. */
#include "studies.h"

#include <treering/history.h>
#include <treering/model.h>
#include <treering/scaling.h>
#include <treering/select.h>
#include <treering/trace.h>

static tr_analysis *strong_scaling(tr_context *context)
{
    g_autoptr(tr_study) study = read_sweep();
    tr_scaling_options options = {.size = sizeof options, .kind = TR_SCALING_STRONG};
    tr_analysis *analysis = NULL;
    assert_int_equal(tr_study_scaling(&analysis, context, study, &options, NULL), TR_OK);
    return analysis;
}

static void assert_renders(const tr_analysis *analysis, tr_render_options how, const char *part)
{
    g_auto(tr_buffer) buffer = {0};
    how.size = sizeof how;
    assert_int_equal(tr_analysis_render(&buffer, NULL, analysis, &how, NULL), TR_OK);
    assert_int_equal(strlen(buffer.data), buffer.size);
    if (!strstr(buffer.data, part))
        fail_msg("no '%s' in:\n%s", part, buffer.data);
}

static void assert_refuses(const tr_analysis *analysis, tr_render_options how, const char *message)
{
    tr_buffer buffer;
    tr_error err;
    how.size = sizeof how;
    assert_int_equal(tr_analysis_render(&buffer, NULL, analysis, &how, &err), TR_BAD_REQUEST);
    assert_string_equal(err.message, message);
    assert_null(buffer.data);
}

TEST(an_analysis_outlives_its_study_in_every_form)
{
    g_autoptr(tr_analysis) analysis = strong_scaling(NULL);
    assert_near(cell(analysis, "efficiency", 4), 65.0 / 5 / 16);
    assert_renders(analysis, (tr_render_options){0}, "81.2%");
    assert_renders(analysis, (tr_render_options){.form = TR_FORM_CSV}, ",0.8125,");
    assert_renders(analysis, (tr_render_options){.form = TR_FORM_JSON}, "\"efficiency\": 0.8125");
    assert_renders(analysis, (tr_render_options){.form = TR_FORM_MARKDOWN}, "| sync");
    assert_renders(analysis, (tr_render_options){.form = TR_FORM_SVG, .chart = "speedup"},
                   "peedup");
    assert_true(tr_analysis_passed(analysis));
}

TEST(rendering_leaves_the_analysis_as_it_is)
{
    g_autoptr(tr_analysis) analysis = strong_scaling(NULL);
    tr_render_options plain = {.size = sizeof plain, .form = TR_FORM_SVG}, titled = plain;
    titled.words = LIST("--chart-title=Mine");
    g_auto(tr_buffer) before = {0}, after = {0};
    assert_int_equal(tr_analysis_render(&before, NULL, analysis, &plain, NULL), TR_OK);
    assert_renders(analysis, titled, ">Mine<");
    assert_int_equal(tr_analysis_render(&after, NULL, analysis, &plain, NULL), TR_OK);
    assert_string_equal(before.data, after.data);
}

TEST(rendering_refuses_what_the_analysis_does_not_hold)
{
    g_autoptr(tr_analysis) analysis = strong_scaling(NULL);
    assert_refuses(analysis, (tr_render_options){.form = TR_FORM_HTML}, "`scaling` makes no page");
    assert_refuses(analysis, (tr_render_options){.form = 99}, "99 is no form");
    assert_refuses(analysis, (tr_render_options){.words = LIST("--scaling=weak")},
                   "--scaling asks for another analysis");
    assert_refuses(analysis, (tr_render_options){.form = TR_FORM_SVG, .chart = "pie"},
                   "--chart takes efficiency|speedup|value|loss, not 'pie'");
}

TEST(a_context_has_the_notes_of_its_latest_call)
{
    g_autoptr(tr_context) context = tr_context_new();
    g_autoptr(tr_study) study = read_sweep();
    tr_scaling_options options = {.size = sizeof options,
                                  .kind = TR_SCALING_STRONG,
                                  .ignored_keys = (const char *[]){"ranks", NULL}};
    g_autoptr(tr_analysis) analysis = NULL;
    assert_int_equal(tr_study_scaling(&analysis, context, study, &options, NULL), TR_OK);
    assert_non_null(strstr(tr_context_note(context, 0), "no setting varies"));
    g_autoptr(tr_result) table = NULL;
    assert_int_equal(tr_analysis_table(&table, context, analysis, NULL), TR_OK);
    assert_null(tr_context_note(context, 0));
}

TEST(options_of_other_releases_are_told_by_their_size)
{
    g_autoptr(tr_study) study = read_sweep();
    struct {
        tr_scaling_options known;
        size_t later;
    } options = {{.kind = TR_SCALING_STRONG, .metric = "no such metric"}};
    tr_analysis *analysis = NULL;
    assert_int_equal(tr_study_scaling(&analysis, NULL, study, &options.known, NULL),
                     TR_BAD_REQUEST);

    options.known.size = offsetof(tr_scaling_options, metric);
    assert_int_equal(tr_study_scaling(&analysis, NULL, study, &options.known, NULL), TR_OK);
    tr_analysis_free(analysis);

    options.known = (tr_scaling_options){.size = sizeof options, .kind = TR_SCALING_STRONG};
    assert_int_equal(tr_study_scaling(&analysis, NULL, study, &options.known, NULL), TR_OK);
    tr_analysis_free(analysis);
    options.later = 1;
    assert_int_equal(tr_study_scaling(&analysis, NULL, study, &options.known, NULL),
                     TR_BAD_REQUEST);
    assert_null(analysis);
}

TEST(a_selection_is_a_new_study)
{
    g_autoptr(tr_study) study = read_sweep(), part = NULL;
    tr_select_options options = {.size = sizeof options,
                                 .where = LIST("ranks=4"),
                                 .derive = LIST("twice=2 * time"),
                                 .filters = LIST("time > 2")};
    assert_int_equal(tr_study_select(&part, NULL, study, &options, NULL), TR_OK);
    assert_int_equal(tr_study_run_count(part), 1);
    assert_int_equal(tr_study_node_count(part), 1);
    double value = 0;
    assert_int_equal(
        tr_study_values(part, 0, "twice", TR_VIEW_STORED, TR_REDUCE_MEAN, &value, NULL), TR_OK);
    assert_near(value, 2 * 16);
    assert_int_equal(tr_study_run_count(study), 5);
}

TEST(a_model_forecasts_and_gates)
{
    g_autoptr(tr_study) study = read_sweep();
    tr_model_options options = {.size = sizeof options, .predict = LIST("ranks=64")};
    g_autoptr(tr_analysis) forecast = NULL, gate = NULL;
    assert_int_equal(tr_study_model(&forecast, NULL, study, &options, NULL), TR_OK);
    assert_float_equal(cell(forecast, "value", 0), 64.0 / 64, 0.1);

    options.expect = "1 / ranks";
    assert_int_equal(tr_study_model(&gate, NULL, study, &options, NULL), TR_OK);
    assert_false(tr_analysis_passed(gate));
    assert_renders(gate, (tr_render_options){0}, "1 region grows faster than expected");
}

TEST(a_view_of_a_trace_outlives_its_file)
{
    g_autofree char *path = write_file(
        "trace.json", "[{\"ph\":\"X\",\"name\":\"a\",\"pid\":0,\"tid\":0,\"ts\":0,\"dur\":4e6}]");
    tr_trace_options options = {.size = sizeof options, .view = TR_TRACE_FLAT, .from_s = 1};
    g_autoptr(tr_analysis) flat = NULL, timeline = NULL, refused = NULL;
    assert_int_equal(tr_trace_analyse(&flat, NULL, LIST(path), 1, &options, NULL), TR_OK);
    options.view = TR_TRACE_TIMELINE;
    assert_int_equal(tr_trace_analyse(&timeline, NULL, LIST(path), 1, &options, NULL), TR_OK);
    options.of = "sizes";
    assert_int_equal(tr_trace_analyse(&refused, NULL, LIST(path), 1, &options, NULL),
                     TR_BAD_REQUEST);
    g_unlink(path);
    assert_near(cell(flat, "exclusive_s", 0), 4 - 1);
    assert_renders(timeline, (tr_render_options){0}, "Timeline");
    assert_renders(timeline, (tr_render_options){.form = TR_FORM_SVG}, ">a<");
}

TEST(a_history_names_its_step)
{
    g_autoptr(GString) text = g_string_new("commit,date,benchmark,unit,value\n");
    for (int i = 0; i < 20; i++)
        g_string_append_printf(text, "abc%04d,2026-01-%02d,app,s,%d\n", i, i + 1, i < 12 ? 10 : 15);
    g_autofree char *path = write_file("history.csv", text->str);
    tr_history_options options = {.size = sizeof options, .min_change = 0.4};
    g_autoptr(tr_analysis) found = NULL, hidden = NULL, page = NULL;
    assert_int_equal(tr_history_analyse(&found, NULL, LIST(path), 1, &options, NULL), TR_OK);
    options.min_change = 0.6;
    assert_int_equal(tr_history_analyse(&hidden, NULL, LIST(path), 1, &options, NULL), TR_OK);
    options.view = TR_HISTORY_PAGE;
    assert_int_equal(tr_history_analyse(&page, NULL, LIST(path), 1, &options, NULL), TR_OK);
    g_unlink(path);
    assert_near(cell(found, "change", 0), 0.5);
    assert_renders(found, (tr_render_options){0}, "abc0012");
    assert_near(cell(hidden, "change", 0), NAN);
    assert_renders(page, (tr_render_options){.form = TR_FORM_HTML}, "</html>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_analysis_outlives_its_study_in_every_form),
        cmocka_unit_test(rendering_leaves_the_analysis_as_it_is),
        cmocka_unit_test(rendering_refuses_what_the_analysis_does_not_hold),
        cmocka_unit_test(a_context_has_the_notes_of_its_latest_call),
        cmocka_unit_test(options_of_other_releases_are_told_by_their_size),
        cmocka_unit_test(a_selection_is_a_new_study),
        cmocka_unit_test(a_model_forecasts_and_gates),
        cmocka_unit_test(a_view_of_a_trace_outlives_its_file),
        cmocka_unit_test(a_history_names_its_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
