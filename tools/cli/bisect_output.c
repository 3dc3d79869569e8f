#include "cli/bisect_output.h"

#include "base/markdown.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/results/bisection.h"
#include "measure/bisect/touched.h"
#include "render/terminal.h"

static const char *const KIND_WORDS[] = {"step", "gradual", "unfinished"};
static const char *const VERDICT_WORDS[] = {"slower", "faster", "unchanged", "inconclusive"};

#define TR_EACH_FINDING(f, bisection)                                                              \
    for (const tr_slowdown *f = (const tr_slowdown *)(bisection)->findings->data;                  \
         (f) &&                                                                                    \
         (f) < (const tr_slowdown *)(bisection)->findings->data + (bisection)->findings->len;      \
         (f)++)

static const tr_judgement *judgement_of(const tr_comparison *c)
{
    static const tr_judgement NONE = {.values = {NAN, NAN}, .change = NAN, .low = NAN, .high = NAN};
    return c ? tr_judgement_at(c, 0) : &NONE;
}

static size_t count_regions(const tr_slowdown *f)
{
    return f && f->comparison ? judgement_of(f->comparison)->culprits->len : 0;
}

static const tr_culprit *region_of(const tr_slowdown *f, size_t index)
{
    return &g_array_index(judgement_of(f->comparison)->culprits, tr_culprit, index);
}

static bool is_touched(const tr_slowdown *f, const tr_culprit *region)
{
    g_auto(GStrv) names = g_strsplit(region->path, "/", 0);
    guint last = g_strv_length(names);
    /* "(not running)" and its like are states of the function above them. */
    while (last > 1 && *names[last - 1] == '(' && !strstr(names[last - 1], "::"))
        last--;
    return last > 0 && tr_is_touched(f->touched, names[last - 1]);
}

static void put_change(tr_json_writer *w, const tr_comparison *c)
{
    const tr_judgement *j = judgement_of(c);
    tr_json_put_text(w, "metric", j->metric);
    tr_json_put_text(w, "unit", j->unit);
    tr_json_put_number(w, "old", j->values[TR_OLD]);
    tr_json_put_number(w, "new", j->values[TR_NEW]);
    tr_json_put_number(w, "change", j->change);
    tr_json_put_number(w, "low", j->low);
    tr_json_put_number(w, "high", j->high);
}

/* `f` may be NULL. */
static void put_finding(tr_json_writer *w, const tr_slowdown *f)
{
    g_autofree char *range = f ? g_strconcat(f->before, "..", f->after, NULL) : NULL;
    tr_json_put_text(w, "commit", f && tr_names_commit(f) ? f->after : NULL);
    tr_json_put_text(w, "subject", f && tr_names_commit(f) ? f->subject : NULL);
    tr_json_put_text(w, "kind", f ? KIND_WORDS[f->kind] : NULL);
    tr_json_put_text(w, "range", range);
    tr_json_put_number(w, "suspects", f ? (double)f->suspects : 0);
    tr_json_put_text(w, "merge", f ? f->merge : NULL);
    put_change(w, f ? f->comparison : NULL);
    tr_json_open(w, "regions", '[');
    for (size_t i = 0; i < count_regions(f); i++) {
        const tr_culprit *region = region_of(f, i);
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_text(w, "region", region->path);
        tr_json_put_number(w, "old", region->values[TR_OLD]);
        tr_json_put_number(w, "new", region->values[TR_NEW]);
        tr_json_put_number(w, "share", region->share);
        tr_json_put_flag(w, "touched", is_touched(f, region));
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

static void put_measurements(tr_json_writer *w, const tr_bisection *b)
{
    tr_json_open(w, "measurements", '[');
    for (size_t i = 0; i < b->measured->len; i++) {
        const tr_measured_commit *m = &g_array_index(b->measured, tr_measured_commit, i);
        const tr_judgement *j = judgement_of(m->comparison);
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_text(w, "commit", m->commit);
        tr_json_put_text(w, "subject", m->subject);
        tr_json_put_number(w, "place", m->place);
        tr_json_put_text(w, "against", m->against);
        tr_json_put_number(w, "pairs", (double)m->pairs);
        tr_json_put_number(w, "change", j->change);
        tr_json_put_number(w, "low", j->low);
        tr_json_put_number(w, "high", j->high);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

static double size_of(const tr_slowdown *f)
{
    return f->comparison ? fabs(log1p(judgement_of(f->comparison)->change)) : 0;
}

static const tr_slowdown *find_largest(const GPtrArray *bisections)
{
    const tr_slowdown *largest = NULL;
    for (size_t i = 0; i < bisections->len; i++)
        TR_EACH_FINDING (f, (const tr_bisection *)bisections->pdata[i])
            largest = !largest || size_of(f) > size_of(largest) ? f : largest;
    return largest;
}

static void write_json(tr_json_writer *w, const char *good, const char *bad,
                       const GPtrArray *bisections)
{
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "format", TR_BISECTION_FORMAT);
    tr_json_put_number(w, "version", TR_BISECTION_VERSION);
    put_finding(w, find_largest(bisections));
    tr_json_put_text(w, "good", good);
    tr_json_put_text(w, "bad", bad);
    tr_json_open(w, "benchmarks", '[');
    for (size_t i = 0; i < bisections->len; i++) {
        const tr_bisection *b = bisections->pdata[i];
        tr_json_open(w, NULL, '{');
        tr_json_put_text(w, "benchmark", b->title);
        tr_json_put_text(w, "verdict", VERDICT_WORDS[b->verdict]);
        put_change(w, b->ends);
        tr_json_put_number(w, "commits", (double)b->commits);
        tr_json_put_number(w, "runs", (double)b->runs);
        tr_json_put_flag(w, "finished", b->is_finished);
        put_measurements(w, b);
        tr_json_open(w, "findings", '[');
        TR_EACH_FINDING (f, b) {
            tr_json_open(w, NULL, '{');
            put_finding(w, f);
            tr_json_close(w, '}');
        }
        tr_json_close(w, ']');
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
    tr_json_close(w, '}');
}

static void write_csv(tr_output *out, const GPtrArray *bisections)
{
    static const tr_heading HEADINGS[] = {
        {"benchmark", TR_CELL_TEXT}, {"kind", TR_CELL_TEXT}, {"commit", TR_CELL_TEXT},
        {"range", TR_CELL_TEXT},     {"suspects"},           {"change", TR_CELL_SHARE},
        {"low", TR_CELL_SHARE},      {"high", TR_CELL_SHARE}};
    g_autoptr(tr_table) table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    for (size_t i = 0; i < bisections->len; i++) {
        const tr_bisection *b = bisections->pdata[i];
        TR_EACH_FINDING (f, b) {
            const tr_judgement *j = judgement_of(f->comparison);
            g_autofree char *range = g_strconcat(f->before, "..", f->after, NULL);
            tr_table_text(table, b->title);
            tr_table_text(table, KIND_WORDS[f->kind]);
            tr_table_text(table, tr_names_commit(f) ? f->after : NULL);
            tr_table_text(table, tr_table_keep(table, range));
            tr_table_numbers(table, (double[]){(double)f->suspects, j->change, j->low, j->high}, 4);
        }
    }
    tr_output_table(out, table);
}

/* "time +5.1% (+4.2% to +6.0%), from 1.2 to 1.26 s", as a new text. */
static char *describe_change(const tr_comparison *c)
{
    const tr_judgement *j = judgement_of(c);
    const char *unit = j->unit;
    if (!c || isnan(j->low))
        return g_strdup("too few runs for a figure");
    double factor = tr_suit_unit(fmax(j->values[TR_OLD], j->values[TR_NEW]), &unit);
    g_autofree char *old = tr_print_amount(factor * j->values[TR_OLD], ""),
                    *new = tr_print_amount(factor * j->values[TR_NEW], unit ? unit : "");
    return g_strdup_printf("%s %+.1f%% (%+.1f%% to %+.1f%%), from %s to %s", j->metric,
                           100 * j->change, 100 * j->low, 100 * j->high, old, new);
}

static void write_regions(tr_output *out, const tr_slowdown *f)
{
    static const tr_heading HEADINGS[] = {{"region", TR_CELL_TEXT},
                                          {"old"},
                                          {"new"},
                                          {"unit", TR_CELL_TEXT},
                                          {"share", TR_CELL_SHARE},
                                          {"touched", TR_CELL_FLAG}};
    g_autoptr(tr_table) table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    for (size_t i = 0; i < count_regions(f); i++) {
        const tr_culprit *region = region_of(f, i);
        const char *unit = judgement_of(f->comparison)->unit;
        double factor = tr_suit_unit(fmax(region->values[TR_OLD], region->values[TR_NEW]), &unit);
        tr_table_text(table, region->path);
        tr_table_number(table, factor * region->values[TR_OLD]);
        tr_table_number(table, factor * region->values[TR_NEW]);
        tr_table_text(table, unit);
        tr_table_numbers(table, (double[]){region->share, is_touched(f, region)}, 2);
    }
    if (count_regions(f) > 0)
        tr_output_table(out, table);
}

static void write_finding(tr_output *out, const tr_slowdown *f)
{
    g_autofree char *change = describe_change(f->comparison),
                    *merge =
                        f->merge ? g_strdup_printf(", merged in %.8s", f->merge) : g_strdup(""),
                    *range = g_strdup_printf("the %zu commit%s in %.8s..%.8s%s", f->suspects,
                                             tr_plural(f->suspects), f->before, f->after, merge);
    tr_output_gap(out);
    if (tr_names_commit(f))
        tr_output_line(out, "Commit %.8s \"%s\"%s: %s", f->after, f->subject ? f->subject : "",
                       merge, change);
    else if (f->kind == TR_RISE_STEP)
        tr_output_line(out, "Among %s, which cannot be measured apart: %s", range, change);
    else if (f->kind == TR_RISE_GRADUAL)
        tr_output_line(out, "Spread over %s: %s", range, change);
    else
        tr_output_line(out, "So far, the suspects are %s", range);
    write_regions(out, f);
}

static void write_prose(tr_output *out, const char *good, const char *bad, const tr_bisection *b)
{
    g_autofree char *change = describe_change(b->ends);
    tr_output_line(out, "%s, from %.8s to %.8s: %s, %s", b->title, good, bad,
                   VERDICT_WORDS[b->verdict], change);
    TR_EACH_FINDING (f, b)
        write_finding(out, f);
    tr_output_gap(out);
    tr_output_line(out, "%s%zu runs at %zu commits.",
                   b->findings->len == 0 && b->is_finished
                       ? "The bad commit is not shown to be slower, so none is named. "
                       : "",
                   b->runs, b->commits);
}

void cli_write_bisections(tr_output *out, const char *good, const char *bad,
                          const GPtrArray *bisections)
{
    tr_json_writer w = tr_json_writer_for(out->sink);
    if (out->style.format == TR_FORMAT_JSON)
        write_json(&w, good, bad, bisections);
    else if (out->style.format == TR_FORMAT_CSV)
        write_csv(out, bisections);
    for (size_t i = 0; tr_output_is_for_people(out) && i < bisections->len; i++) {
        if (i > 0)
            tr_output_gap(out);
        write_prose(out, good, bad, bisections->pdata[i]);
    }
}
