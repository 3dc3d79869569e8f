/* An assessment as one page: the scores, each topic's evidence, and last the next step. */
#include "base/text.h"
#include "formats/assess/saved.h"
#include "ops/assess/assess.h"
#include "render/terminal.h"
#include "render/text/wrap.h"

enum { TABLE_INDENT = 4 };

static bool is_markdown(tr_output *out)
{
    return out->style.format == TR_FORMAT_MD;
}

static void end_paragraph(GString *body)
{
    g_string_append(body, body->len == 0 || g_str_has_suffix(body->str, "\n\n") ? "" : "\n");
}

static void put_heading(tr_output *out, int level, const char *text)
{
    GString *body = out->sink->text;
    end_paragraph(body);
    g_string_append(body, is_markdown(out)    ? level > 1 ? "## " : "# "
                          : out->style.colour ? TR_BOLD
                                              : "");
    tr_output_line(out, "%s", text);
    if (out->style.colour)
        g_string_insert(body, (gssize)body->len - 1, TR_PLAIN);
}

/* Text is wrapped at blanks, with further lines under the end of `lead`. */
static void put_prose(tr_output *out, const char *lead, const char *text)
{
    if (is_markdown(out)) {
        tr_output_line(out, "%s%s", lead, text);
        return;
    }
    g_autofree char *printable = tr_text_printable(text);
    g_string_append_printf(out->sink->text, "  %s", lead);
    tr_append_wrapped(out->sink->text, printable, 2 + strlen(lead), out->style.width);
}

static void put_warnings(tr_output *out, const tr_notes *warnings)
{
    for (size_t i = 0; i < warnings->len; i++)
        put_prose(out, "Warning: ", warnings->pdata[i]);
}

/* An indented line is code in Markdown, whatever it holds. */
static void put_advice(tr_output *out, const tr_verdict *v)
{
    if (v->advice)
        put_prose(out, "", v->advice);
    g_autofree char *command = v->command ? tr_text_printable(v->command) : NULL;
    if (!command)
        return;
    g_autofree char *line = g_strconcat("    ", command, NULL);
    tr_append_command(out->sink->text, line, is_markdown(out) ? 0 : out->style.width);
    g_string_append(out->sink->text, is_markdown(out) ? "\n" : "");
}

static void put_table(tr_output *out, const tr_table *table)
{
    if (tr_table_rows(table) == 0)
        return;
    GString *body = out->sink->text;
    g_autoptr(tr_sink) lines = tr_sink_new(NULL);
    tr_style style = out->style;
    style.width -= MIN(style.width, TABLE_INDENT);
    tr_render_table(lines, table, style);
    end_paragraph(body);
    for (tr_str rest = tr_str_of(lines->text->str); rest.size > 0;) {
        tr_str line = tr_str_take_until(&rest, '\n');
        g_string_append_printf(body, "%*s%.*s\n",
                               is_markdown(out) || line.size == 0 ? 0 : TABLE_INDENT, "",
                               (int)line.size, line.at);
    }
    end_paragraph(body);
}

static void put_chart(tr_output *out, char *const *charts, tr_assessment_plot plot)
{
    g_autofree char *address =
        is_markdown(out) && charts[plot] ? g_uri_escape_string(charts[plot], "/", false) : NULL;
    if (address)
        g_string_append_printf(out->sink->text, "![%s](%s)\n\n", TR_PLOT_NAMES[plot], address);
}

static void put_scores(tr_output *out, const tr_assessment *a)
{
    static const char *const COLOURS[] = {"\033[31m", "\033[33m", "\033[32m", TR_DIM};
    if (is_markdown(out)) {
        g_autoptr(tr_table) table = tr_assessment_table(a);
        put_table(out, table);
        return;
    }
    g_string_append_c(out->sink->text, '\n');
    for (tr_topic t = 0; t < TR_TOPICS; t++) {
        const tr_verdict *v = &a->of[t];
        g_string_append_printf(out->sink->text, "  %-10s %7s  %s%s%s\n", TR_TOPIC_TITLES[t],
                               tr_print_share(v->score).text,
                               out->style.colour ? COLOURS[v->rating] : "",
                               v->rating == TR_UNRATED ? "not rated" : TR_RATING_WORDS[v->rating],
                               out->style.colour ? TR_PLAIN : "");
    }
}

static void put_topic(tr_output *out, const tr_assessment *a, tr_topic topic, char *const *charts)
{
    const tr_verdict *v = &a->of[topic];
    const char *source = a->evidence->of[topic].source;
    g_autofree char *title =
        g_strconcat(TR_TOPIC_TITLES[topic], source ? ", from " : NULL, source, NULL);
    g_autoptr(tr_table) facts = tr_facts_table(a, topic), points = tr_sweep_points_table(a, topic);
    put_heading(out, 2, title);
    put_prose(out, "", v->finding);
    if (source) {
        put_table(out, points);
        put_table(out, facts);
    }
    for (tr_assessment_plot plot = 0; plot < TR_PLOTS; plot++)
        if (TR_PLOT_TOPICS[plot] == topic)
            put_chart(out, charts, plot);
    put_warnings(out, v->warnings);
    if (topic != a->next)
        put_advice(out, v);
}

static void put_page(tr_output *out, const tr_assessment *a, char *const *charts)
{
    const tr_evidence *e = a->evidence;
    g_autofree char *title =
        g_strconcat("Assessment", e->program.typed ? " of " : NULL, e->program.typed, NULL);
    put_heading(out, 1, title);
    if (e->hardware.cpu)
        tr_output_line(out, "On %s%s%s", e->hardware.host ? e->hardware.host : "",
                       e->hardware.host ? ", with " : "", e->hardware.cpu);
    put_scores(out, a);
    put_chart(out, charts, TR_PLOT_SCORES);
    for (tr_topic topic = 0; topic < TR_TOPICS; topic++)
        put_topic(out, a, topic, charts);
    if (a->warnings->len > 0)
        put_heading(out, 2, "Conditions");
    put_warnings(out, a->warnings);
    if (a->next < TR_TOPICS) {
        g_autofree char *next = g_strconcat("Next: ", TR_TOPIC_TITLES[a->next], NULL);
        put_heading(out, 2, next);
        put_advice(out, &a->of[a->next]);
    }
}

void tr_write_assessment(tr_output *out, const tr_assessment *a, char *const *charts)
{
    if (tr_output_is_for_people(out)) {
        put_page(out, a, charts);
    } else if (out->style.format == TR_FORMAT_JSON) {
        tr_json_writer w = {.out = out->sink->text};
        tr_json_open(&w, NULL, '{');
        tr_describe_assessment_format(a->evidence, &w);
        tr_describe_assessment(a, &w);
        tr_describe_evidence(a->evidence, &w);
        tr_json_close(&w, '}');
    } else {
        g_autoptr(tr_table) table = tr_assessment_table(a);
        tr_output_table(out, table);
    }
}
