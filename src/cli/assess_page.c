/* An assessment as one page: the scores, each topic's evidence, and last the next step. */
#include "base/text.h"
#include "cli/assess.h"
#include "formats/assess/saved.h"
#include "render/terminal.h"

enum { LINE_WIDTH = 100 };

static bool is_markdown(cli_page page)
{
    return page.style.format == TR_FORMAT_MD;
}

static void end_paragraph(GString *out)
{
    g_string_append(out, out->len == 0 || g_str_has_suffix(out->str, "\n\n") ? "" : "\n");
}

static void put_heading(cli_page page, int level, const char *text)
{
    GString *out = page.sink->text;
    end_paragraph(out);
    g_string_append(out, is_markdown(page)   ? level > 1 ? "## " : "# "
                         : page.style.colour ? TR_BOLD
                                             : "");
    tr_render_caption(page.sink, page.style, "%s", text);
    if (page.style.colour)
        g_string_insert(out, (gssize)out->len - 1, TR_PLAIN);
}

/* Text is wrapped at blanks, with further lines under the end of `lead`. */
static void put_prose(cli_page page, const char *lead, const char *text)
{
    if (is_markdown(page)) {
        tr_render_caption(page.sink, page.style, "%s%s", lead, text);
        return;
    }
    g_autofree char *printable = tr_text_printable(text);
    g_auto(GStrv) words = g_strsplit(printable, " ", -1);
    GString *out = g_string_append(g_string_append(page.sink->text, "  "), lead);
    size_t indent = 2 + strlen(lead), used = indent;
    for (char **word = words; *word; word++) {
        size_t width = tr_text_width(*word);
        bool is_first = word == words, breaks = !is_first && used + 1 + width > LINE_WIDTH;
        g_string_append_printf(out, "%s%*s%s", breaks ? "\n" : "", breaks ? (int)indent : !is_first,
                               "", *word);
        used = (breaks || is_first ? indent : used + 1) + width;
    }
    g_string_append_c(out, '\n');
}

static void put_warnings(cli_page page, const tr_notes *warnings)
{
    for (size_t i = 0; i < warnings->len; i++)
        put_prose(page, "Warning: ", warnings->pdata[i]);
}

/* An indented line is code in Markdown, whatever it holds. */
static void put_advice(cli_page page, const tr_verdict *v)
{
    if (v->advice)
        put_prose(page, "", v->advice);
    g_autofree char *command = v->command ? tr_text_printable(v->command) : NULL;
    if (command)
        g_string_append_printf(page.sink->text, "    %s\n%s", command,
                               is_markdown(page) ? "\n" : "");
}

static void put_table(cli_page page, const tr_table *table)
{
    if (tr_table_rows(table) == 0)
        return;
    GString *out = page.sink->text;
    g_autoptr(tr_sink) lines = tr_sink_new(NULL);
    tr_render_table(lines, table, page.style);
    end_paragraph(out);
    for (tr_str rest = tr_str_of(lines->text->str); rest.size > 0;) {
        tr_str line = tr_str_take_until(&rest, '\n');
        g_string_append_printf(out, "%s%.*s\n", is_markdown(page) ? "" : "    ", (int)line.size,
                               line.at);
    }
    end_paragraph(out);
}

static void put_chart(cli_page page, char *const *charts, tr_assessment_plot plot)
{
    g_autofree char *address =
        is_markdown(page) && charts[plot] ? g_uri_escape_string(charts[plot], "/", false) : NULL;
    if (address)
        g_string_append_printf(page.sink->text, "![%s](%s)\n\n", TR_PLOT_NAMES[plot], address);
}

static void put_scores(cli_page page, const tr_assessment *a)
{
    static const char *const COLOURS[] = {"\033[31m", "\033[33m", "\033[32m", TR_DIM};
    if (is_markdown(page)) {
        g_autoptr(tr_table) table = tr_assessment_table(a);
        put_table(page, table);
        return;
    }
    g_string_append_c(page.sink->text, '\n');
    for (tr_topic t = 0; t < TR_TOPICS; t++) {
        const tr_verdict *v = &a->of[t];
        g_string_append_printf(page.sink->text, "  %-10s %7s  %s%s%s\n", TR_TOPIC_TITLES[t],
                               tr_print_share(v->score).text,
                               page.style.colour ? COLOURS[v->rating] : "",
                               v->rating == TR_UNRATED ? "not rated" : TR_RATING_WORDS[v->rating],
                               page.style.colour ? TR_PLAIN : "");
    }
}

static void put_topic(cli_page page, const tr_assessment *a, tr_topic topic, char *const *charts)
{
    const tr_verdict *v = &a->of[topic];
    const char *source = a->evidence->of[topic].source;
    g_autofree char *title =
        g_strconcat(TR_TOPIC_TITLES[topic], source ? ", from " : NULL, source, NULL);
    g_autoptr(tr_table) facts = tr_facts_table(a, topic), points = tr_sweep_points_table(a, topic);
    put_heading(page, 2, title);
    put_prose(page, "", v->finding);
    if (source) {
        put_table(page, points);
        put_table(page, facts);
    }
    for (tr_assessment_plot plot = 0; plot < TR_PLOTS; plot++)
        if (TR_PLOT_TOPICS[plot] == topic)
            put_chart(page, charts, plot);
    put_warnings(page, v->warnings);
    if (topic != a->next)
        put_advice(page, v);
}

static void put_page(cli_page page, const tr_assessment *a, char *const *charts)
{
    const tr_evidence *e = a->evidence;
    g_autofree char *title =
        g_strconcat("Assessment", e->program ? " of " : NULL, e->program, NULL);
    put_heading(page, 1, title);
    if (e->hardware.cpu)
        tr_render_caption(page.sink, page.style, "On %s%s%s",
                          e->hardware.host ? e->hardware.host : "",
                          e->hardware.host ? ", with " : "", e->hardware.cpu);
    put_scores(page, a);
    put_chart(page, charts, TR_PLOT_SCORES);
    for (tr_topic topic = 0; topic < TR_TOPICS; topic++)
        put_topic(page, a, topic, charts);
    if (a->warnings->len > 0)
        put_heading(page, 2, "Conditions");
    put_warnings(page, a->warnings);
    if (a->next < TR_TOPICS) {
        g_autofree char *next = g_strconcat("Next: ", TR_TOPIC_TITLES[a->next], NULL);
        put_heading(page, 2, next);
        put_advice(page, &a->of[a->next]);
    }
}

void cli_write_assessment(cli_page page, const tr_assessment *a, char *const *charts)
{
    if (cli_page_is_for_people(page)) {
        put_page(page, a, charts);
    } else if (page.style.format == TR_FORMAT_JSON) {
        tr_json_writer w = {.out = page.sink->text};
        tr_json_open(&w, NULL, '{');
        tr_describe_assessment_format(a->evidence, &w);
        tr_describe_assessment(a, &w);
        tr_describe_evidence(a->evidence, &w);
        tr_json_close(&w, '}');
    } else {
        g_autoptr(tr_table) table = tr_assessment_table(a);
        tr_render_table(page.sink, table, page.style);
    }
}
