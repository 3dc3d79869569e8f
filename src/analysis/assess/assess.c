#include "analysis/assess/verdict.h"
#include "base/text.h"

const char *const TR_TOPIC_TITLES[TR_TOPICS] = {"Core", "Intra-node", "Inter-node", "GPU", "I/O"};
const char *const TR_RATING_WORDS[TR_UNRATED + 1] = {"red", "amber", "green", NULL};

void tr_rate(tr_verdict *v, const tr_evidence *e, double score)
{
    v->score = score;
    v->rating = tr_reaches(score, e->green)   ? TR_GREEN
                : tr_reaches(score, e->amber) ? TR_AMBER
                                              : TR_RED;
}

void tr_add_facts(tr_verdict *v, const tr_fact *facts, size_t count)
{
    g_array_append_vals(v->facts, facts, (guint)count);
}

double tr_verdict_fact(const tr_verdict *v, const char *key)
{
    for (size_t i = 0; i < v->facts->len; i++)
        if (strcmp(g_array_index(v->facts, tr_fact, i).key, key) == 0)
            return g_array_index(v->facts, tr_fact, i).value;
    return NAN;
}

char *tr_explain_missing(const tr_evidence *e, tr_topic topic, const char *lack)
{
    const char *obstacle = e->of[topic].obstacle;
    return g_strconcat(lack, obstacle ? ": " : "", obstacle ? obstacle : "", ".", NULL);
}

void tr_advise(tr_verdict *v, const tr_evidence *e, tr_topic topic, const char *advice,
               const char *command)
{
    g_autofree char *records =
        tr_text_shell_word(e->of[topic].records ? e->of[topic].records : "runs");
    GString *line = g_string_new(NULL);
    const char *program = e->program.typed ? e->program.typed : "./app";
    for (tr_str rest = tr_str_of(command); rest.size > 0;) {
        if (tr_str_skip(&rest, "RECORDS"))
            g_string_append(line, records);
        else if (tr_str_skip(&rest, strstr(program, "{size}") ? "PROGRAM {size}" : "PROGRAM") ||
                 tr_str_skip(&rest, "PROGRAM"))
            g_string_append(line, program);
        else
            g_string_append_c(line, (rest.size--, *rest.at++));
    }
    g_free(v->advice);
    g_free(v->command);
    v->advice = g_strdup(advice);
    v->command = g_string_free(line, false);
}

tr_digits tr_quantity_text(double value, const char *unit)
{
    static const char *const PREFIXES[2][6] = {{"", "k", "M", "G", "T", "P"},
                                               {"", "Ki", "Mi", "Gi", "Ti", "Pi"}};
    bool is_share = strcmp(unit, "%") == 0, is_size = strcmp(unit, "B") == 0,
         is_scaled = is_size || g_str_has_suffix(unit, "/s") || strcmp(unit, "FLOP") == 0;
    double base = is_size ? 1024 : 1000;
    int power = 0;
    for (; is_scaled && power < 5 && fabs(value) >= base; power++)
        value /= base;
    tr_digits out = is_share && fabs(value) >= 0.001 && fabs(value) < 1e6
                        ? tr_number_fixed(round(1000 * value) / 10, 1, true)
                    : is_share             ? tr_number_short(100 * value, 2)
                    : fabs(value) >= 10000 ? tr_number_readable(value)
                                           : tr_number_short(value, 4);
    size_t used = strlen(out.text);
    g_snprintf(out.text + used, sizeof out.text - used, "%s%s%s", is_share || !*unit ? "" : " ",
               PREFIXES[is_size][power], unit);
    return out;
}

static int compare(double a, double b)
{
    return (tr_or_zero(a) > tr_or_zero(b)) - (tr_or_zero(a) < tr_or_zero(b));
}

static int by_place(const void *left, const void *right)
{
    const tr_timing *a = left, *b = right;
    int order = compare(a->size, b->size);
    order = order ? order : compare(a->nodes, b->nodes);
    return order ? order : compare(a->cores, b->cores);
}

/* Other work on a machine only ever adds time, so the fastest repeat counts. */
void tr_gather_points(tr_verdict *v, const GArray *timings)
{
    const double shortest_s = 1, longest_s = 600, widest_spread = 1.2;
    g_autoptr(GArray) sorted = g_array_copy((GArray *)timings);
    g_array_sort(sorted, by_place);
    tr_sweep_point *last = NULL;
    for (size_t i = 0; i < sorted->len; i++) {
        tr_timing run = g_array_index(sorted, tr_timing, i);
        if (!last || by_place(&last->run, &run) != 0)
            g_array_append_vals(v->points, &(tr_sweep_point){run, run.seconds, NAN}, 1);
        last = &g_array_index(v->points, tr_sweep_point, v->points->len - 1);
        last->slowest_seconds = fmax(last->slowest_seconds, run.seconds);
        last->run = run.seconds < last->run.seconds ? run : last->run;
    }
    double best_s = NAN, spread = 1;
    for (size_t i = 0; i < v->points->len; i++) {
        const tr_sweep_point *p = &g_array_index(v->points, tr_sweep_point, i);
        best_s = fmin(best_s, p->run.seconds);
        spread = fmax(spread, p->slowest_seconds / p->run.seconds);
    }
    if (spread > widest_spread)
        tr_note(v->warnings, "repeats of one run differ by up to %s; the fastest counts",
                tr_quantity_text(spread - 1, "%").text);
    if (best_s < shortest_s || best_s > longest_s)
        tr_note(v->warnings, "the fastest run takes %s, %s", tr_quantity_text(best_s, "s").text,
                best_s < shortest_s ? "which is too short: starting up weighs on the score"
                                    : "where the method asks for ten minutes at most");
}

static void check_conditions(tr_assessment *a)
{
    const tr_evidence *e = a->evidence;
    const tr_hardware *h = &e->hardware;
    double used = e->intra.memory_bytes, share = used / h->memory_bytes;
    if (e->busy > TR_BUSY_LIMIT)
        tr_note(a->warnings,
                "the node was busy: other work took %.0f%% of its cores; the method asks for a "
                "node of your own",
                100 * e->busy);
    if (used <= h->all_caches_bytes)
        tr_note(a->warnings,
                "the working set fits the cache (%s of %s), so the memory is never put to the "
                "test; enlarge the problem",
                tr_quantity_text(used, "B").text, tr_quantity_text(h->all_caches_bytes, "B").text);
    else if (share < 0.2 || share > 0.8)
        tr_note(a->warnings,
                "the program takes %s of the node's memory, where the method asks for 20%% to 80%%",
                tr_quantity_text(share, "%").text);
}

static tr_topic choose_next(const tr_assessment *a)
{
    tr_topic worst = TR_TOPICS, lacking = TR_TOPICS;
    for (tr_topic t = 0; t < TR_TOPICS; t++) {
        const tr_verdict *v = &a->of[t];
        if (v->rating < TR_GREEN &&
            (worst == TR_TOPICS || v->rating < a->of[worst].rating ||
             (v->rating == a->of[worst].rating && v->score < a->of[worst].score)))
            worst = t;
        /* Of the unrated topics, one that has some evidence comes first. */
        if (v->rating == TR_UNRATED && (lacking == TR_TOPICS || (a->evidence->of[t].source &&
                                                                 !a->evidence->of[lacking].source)))
            lacking = t;
    }
    return worst < TR_TOPICS ? worst : lacking;
}

tr_assessment *tr_assess(const tr_evidence *e)
{
    static void (*const JUDGES[TR_TOPICS])(const tr_evidence *, tr_verdict *) = {
        tr_judge_core, tr_judge_intra_node, tr_judge_inter_node, tr_judge_gpu, tr_judge_io};
    tr_assessment *a = g_new(tr_assessment, 1);
    *a = (tr_assessment){e, .warnings = tr_notes_new()};
    for (tr_topic t = 0; t < TR_TOPICS; t++) {
        tr_verdict *v = &a->of[t];
        *v = (tr_verdict){TR_UNRATED, NAN, .facts = g_array_new(false, false, sizeof(tr_fact)),
                          .points = g_array_new(false, false, sizeof(tr_sweep_point)),
                          .warnings = tr_notes_new()};
        for (size_t i = 0; i < e->of[t].warnings->len; i++)
            tr_note(v->warnings, "%s", (char *)e->of[t].warnings->pdata[i]);
        JUDGES[t](e, v);
        if (v->rating == TR_GREEN) {
            g_clear_pointer(&v->advice, g_free);
            g_clear_pointer(&v->command, g_free);
        }
    }
    check_conditions(a);
    a->next = choose_next(a);
    return a;
}

void tr_assessment_free(tr_assessment *a)
{
    for (tr_verdict *v = a->of; v < a->of + TR_TOPICS; v++) {
        g_free(v->finding);
        g_free(v->advice);
        g_free(v->command);
        g_array_unref(v->facts);
        g_array_unref(v->points);
        g_ptr_array_unref(v->warnings);
    }
    g_ptr_array_unref(a->warnings);
    g_free(a);
}
