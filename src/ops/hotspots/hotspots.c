#include "analysis/hotspots/views.h"
#include "base/number.h"
#include "base/text.h"
#include "ops/hotspots/input.h"
#include "ops/inputs/study.h"
#include "render/json.h"
#include "render/terminal.h"

enum { USUAL_FUNCTIONS = 10, USUAL_LINES = 5, LONGEST_NAME = 76 };

typedef struct {
    const char *source;
} options;

typedef struct {
    const tr_hotspots *hotspots;
    GHashTable *sources;
} result;

static const tr_option own_options[] = {TR_TOP_OPTION, TR_SOURCE_OPTION(TR_OWN(source)), {0}};

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    const tr_hotspots *hotspots = tr_load_hotspots(r, a, error);
    if (!hotspots)
        return false;
    const char *stripped = tr_stripped_module(hotspots);
    if (stripped)
        tr_note(r->notes,
                "%s is stripped, so its functions are called by their addresses; an "
                "unstripped build, or its debug package, gives their names",
                stripped);
    *(result *)a->result = (result){hotspots, tr_load_sources(a, hotspots, NULL, o->source)};
    return true;
}

/* Time off the core, and that of the launcher, is in no function's row. */
static void write_answer(const tr_hotspots *h, const tr_table *functions, tr_output *out)
{
    if (tr_table_rows(functions) == 0)
        return;
    g_autofree char *name =
        tr_text_shorten(tr_table_get(functions, 0, "function").text, LONGEST_NAME);
    double share = tr_table_get(functions, 0, "share").number;
    double absent = h->activity_s[TR_OFF_CORE] / h->wall_s, outside = h->outside_s / h->wall_s;
    if (share >= fmax(absent, outside))
        tr_output_line(out, "The largest share of the time, %s, goes to %s.",
                       tr_print_share(share).text, name);
    else
        tr_output_line(
            out, "For %s of the time, the program is %s. Of its functions, %s takes most, %s.",
            tr_print_share(fmax(absent, outside)).text,
            absent > outside ? tr_activity_name(TR_OFF_CORE) : TR_OUTSIDE_ACTIVITY, name,
            tr_print_share(share).text);
    tr_output_gap(out);
}

static void write_title(const tr_hotspots *h, tr_output *out)
{
    const tr_meta *name = tr_run_meta(h->run, "benchmark");
    g_autoptr(GString) title = g_string_new(name ? name->text : h->run->name);
    g_string_append_printf(title, ": %s s", tr_number_fixed(h->wall_s, 2, true).text);
    if (h->ranks.count > 1)
        g_string_append_printf(title, ", %zu ranks", h->ranks.count);
    if (h->threads.count > 1)
        g_string_append_printf(title, "%s %zu threads", h->ranks.count > 1 ? " of" : ",",
                               h->threads.count);
    tr_output_line(out, "%s, %s sample%s", title->str,
                   tr_number_fixed(h->run->code->samples, 0, true).text,
                   h->run->code->samples == 1 ? "" : "s");
}

static void write_findings(const tr_hotspots *h, tr_output *out)
{
    tr_mix mix = tr_code_mix(h->run->code);
    g_autofree char *instructions = tr_mix_phrase(&mix, h->run->code->seconds), *command = NULL,
                    *step = tr_next_step(h, h->run->path, &command);
    char *findings[] = {
        instructions ? g_strdup_printf("Instructions in the hot loops: %s.", instructions) : NULL,
        tr_ranks_sentence(h), tr_threads_sentence(h), tr_absence_sentence(h)};
    for (size_t i = 0, shown = 0; i < G_N_ELEMENTS(findings); i++) {
        if (findings[i] && shown++ == 0)
            tr_output_gap(out);
        if (findings[i])
            tr_output_line(out, "%s", findings[i]);
        g_free(findings[i]);
    }
    tr_output_gap(out);
    tr_output_line(out, "%s:", step);
    tr_output_line(out, "  treering %s", command);
}

static void write_json(const tr_hotspots *h, tr_table *const tables[3], tr_output *out)
{
    g_autoptr(tr_table) ranks = tr_balance_table(&h->ranks),
                        threads = tr_balance_table(&h->threads);
    tr_json_writer *w = &(tr_json_writer){.out = out->sink->text};
    tr_json_open(w, NULL, '{');
    tr_json_put_number(w, "time", h->wall_s);
    tr_json_put_number(w, "samples", h->run->code->samples);
    tr_json_put_table(w, "activities", tables[0]);
    tr_json_put_table(w, "functions", tables[1]);
    tr_json_put_table(w, "lines", tables[2]);
    tr_json_put_record(w, "ranks", ranks);
    tr_json_put_record(w, "threads", threads);
    tr_json_close(w, '}');
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    const tr_hotspots *h = made->hotspots;
    g_autoptr(tr_table) activities = tr_activities_table(h),
                        functions = tr_functions_table(h, tr_output_rows(out, USUAL_FUNCTIONS)),
                        lines =
                            tr_hot_lines_table(h, made->sources, tr_output_rows(out, USUAL_LINES));
    tr_table *tables[] = {activities, functions, lines};
    if (out->style.format == TR_FORMAT_JSON) {
        write_json(h, tables, out);
    } else if (!tr_output_is_for_people(out)) {
        tr_output_table(out, functions);
    } else {
        write_answer(h, functions, out);
        write_title(h, out);
        for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
            if (tr_table_rows(tables[i]) == 0)
                continue;
            tr_output_gap(out);
            tr_output_table(out, tables[i]);
        }
        write_findings(h, out);
    }
    return true;
}

const tr_op tr_op_hotspots = {
    .name = "hotspots",
    .operands = "INPUT...",
    .summary = "Show the findings of an earlier `profile` again.",
    .examples = "  treering hotspots profiles/app-1 --top 30\n"
                "  treering hotspots runs --where threads=8 --format json\n",
    .sections = {{"Hotspots", own_options}, TR_INPUT_SECTIONS, {"Output", tr_output_section}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
};
