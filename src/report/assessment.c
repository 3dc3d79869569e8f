#include "report/assessment.h"

static void add_finding(tr_page *page, const tr_assessment *assessment, tr_topic topic)
{
    const tr_verdict *verdict = &assessment->of[topic];
    const char *rating = TR_RATING_WORDS[verdict->rating];
    bool is_next = topic == assessment->next;
    g_autofree char *title =
        g_strconcat(TR_TOPIC_TITLES[topic], ", ", rating ? rating : "not rated",
                    is_next ? ": look at this next" : "", NULL);
    g_autofree char *link =
        tr_page_link("view", "assessment", "topic", TR_TOPIC_KEYS[topic], "focus", "verdict", NULL);
    g_autofree char *text =
        g_strjoin(" ", verdict->finding, is_next ? verdict->advice : NULL, NULL);
    tr_page_finding(page, title, link, text);
}

static void put_charts(tr_page *page, const tr_assessment *assessment, tr_topic topic)
{
    tr_json_open(&page->json, "charts", '[');
    for (tr_assessment_plot plot = 0; plot < TR_PLOTS; plot++) {
        g_autoptr(tr_chart) chart =
            TR_PLOT_TOPICS[plot] == topic ? tr_assessment_chart(assessment, plot, NULL) : NULL;
        if (!chart)
            continue;
        tr_page_chart(page, chart);
        if (g_strcmp0(chart->subtitle, assessment->of[topic].finding) == 0)
            g_clear_pointer(&chart->subtitle, g_free);
        tr_page_put_chart(page, NULL, chart);
    }
    tr_json_close(&page->json, ']');
}

static void put_topic(tr_page *page, const tr_assessment *assessment, tr_topic topic)
{
    tr_json_writer *w = &page->json;
    const tr_verdict *verdict = &assessment->of[topic];
    g_autoptr(tr_table) facts = tr_facts_table(assessment, topic);
    g_autoptr(tr_table) points = tr_sweep_points_table(assessment, topic);
    if (tr_table_rows(facts) > 0)
        tr_page_table(page, TR_TOPIC_TITLES[topic], facts);
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "key", TR_TOPIC_KEYS[topic]);
    tr_json_put_text(w, "title", TR_TOPIC_TITLES[topic]);
    tr_json_put_number(w, "score", verdict->score);
    tr_json_put_text(w, "rating", TR_RATING_WORDS[verdict->rating]);
    tr_page_put_name(page, "finding", verdict->finding);
    tr_page_put_name(page, "advice", verdict->advice);
    tr_page_put_name(page, "command", verdict->command);
    tr_json_open(w, "warnings", '[');
    for (size_t i = 0; i < verdict->warnings->len; i++) {
        tr_page_put_name(page, NULL, verdict->warnings->pdata[i]);
        tr_note(page->notes, "%s: %s", TR_TOPIC_TITLES[topic], (char *)verdict->warnings->pdata[i]);
    }
    tr_json_close(w, ']');
    tr_page_put_table(page, "facts", facts);
    tr_page_put_table(page, "points", points);
    put_charts(page, assessment, topic);
    tr_json_close(w, '}');
}

void tr_report_assessment(tr_page *page, const tr_assessment *assessment)
{
    const char *program = assessment->evidence->program.typed;
    g_autofree char *title = g_strjoin(" of ", "Assessment", program, NULL);
    tr_page_suggest_title(page, title);
    if (assessment->evidence->hardware.cpu)
        tr_page_fact(page, "%s", assessment->evidence->hardware.cpu);
    for (size_t i = 0; i < assessment->warnings->len; i++)
        tr_note(page->notes, "%s", (char *)assessment->warnings->pdata[i]);

    tr_topic first = assessment->next < TR_TOPICS ? assessment->next : TR_TOPIC_CORE;
    add_finding(page, assessment, first);
    for (tr_topic topic = 0; topic < TR_TOPICS; topic++)
        if (topic != first && assessment->of[topic].rating != TR_UNRATED)
            add_finding(page, assessment, topic);

    g_autoptr(tr_table) scores = tr_assessment_table(assessment);
    tr_page_heading(page, "Assessment");
    tr_page_table(page, "Scores", scores);
    tr_json_open(&page->json, "assessment", '{');
    tr_json_put_number(&page->json, "first", first);
    tr_json_put_number(&page->json, "green", assessment->evidence->green);
    tr_json_put_number(&page->json, "amber", assessment->evidence->amber);
    tr_page_put_table(page, "scores", scores);
    tr_json_open(&page->json, "topics", '[');
    for (tr_topic topic = 0; topic < TR_TOPICS; topic++)
        put_topic(page, assessment, topic);
    tr_json_close(&page->json, ']');
    tr_json_close(&page->json, '}');
}
