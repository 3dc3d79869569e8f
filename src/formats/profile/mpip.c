/* mpiP's report: each rank's time, and the MPI calls below the functions that made them.
 *
 * A call site's rows for single ranks are printed only above a threshold, while its row "*" covers
 * all. So the run has means over the ranks, and extremes where every rank's row is there. */
#include "formats/log/fill.h"
#include "formats/reader.h"

enum { TASK, SITE, STATISTIC, SETTING, LAYOUTS };

static const char *const TEMPLATES[LAYOUTS] = {
    [TASK] = "{rank} {time} {#} {#}",
    [SITE] = "{_site} {_level} {:\\S+ +(\\d+ +)?}{parent}{:(?= +[A-Z][a-z]\\w* *$| *$)}",
    [STATISTIC] = "{region:\\w+} {_site} {rank:\\d+|\\*} {calls} {#} {_mean} {#}",
    [SETTING] = "@ {timer:Command|Version} : {parent}",
};

typedef struct {
    tr_timers *timers;
    tr_template *templates[LAYOUTS];
    enum { HEAD, TASKS, SITES, STATISTICS, OTHER, END } section;
    GHashTable *callers; /* by site: an array of names, the innermost first */
    double ranks;
    struct {
        double min, max, count, calls;
    } rows; /* of the site whose statistics are being read */
} parser;

static void clear_parser(parser *p)
{
    tr_timers_free(p->timers);
    for (size_t i = 0; i < LAYOUTS; i++)
        tr_template_free(p->templates[i]);
    g_hash_table_unref(p->callers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parser, clear_parser)

static void *site_of(const tr_match *match)
{
    return GUINT_TO_POINTER((guint)CLAMP(tr_match_number(match, "_site"), 0, G_MAXINT));
}

static void take_site(parser *p, const tr_match *match)
{
    GPtrArray *names = g_hash_table_lookup(p->callers, site_of(match));
    if (!names)
        g_hash_table_insert(p->callers, site_of(match),
                            names = g_ptr_array_new_with_free_func(g_free));
    tr_str name = tr_match_text(match, "parent");
    if (!tr_str_is(name, "[unknown]"))
        g_ptr_array_add(names, tr_str_dup(name));
}

static void take_statistic(parser *p, const tr_match *match)
{
    tr_timers *t = p->timers;
    tr_timer timer = tr_timer_of(match, 1);
    double seconds = timer.value[TR_TIMER_CALLS] * tr_match_number(match, "_mean") / 1000;
    if (!tr_str_is(tr_match_text(match, "rank"), "*")) {
        p->rows.min = p->rows.count > 0 ? fmin(p->rows.min, seconds) : seconds;
        p->rows.max = p->rows.count++ > 0 ? fmax(p->rows.max, seconds) : seconds;
        p->rows.calls += timer.value[TR_TIMER_CALLS];
        return;
    }
    const GPtrArray *callers = g_hash_table_lookup(p->callers, site_of(match));
    tr_node node = TR_WHOLE_TIMER;
    for (guint i = callers ? callers->len : 0; i-- > 0;)
        node = tr_timers_child(t, node, tr_str_of(callers->pdata[i]));
    g_autofree char *name = g_strdup_printf("MPI_%.*s", TR_STR_ARG(tr_match_text(match, "region")));
    size_t known = t->tree->count;
    node = tr_timers_child(t, node, tr_str_of(name));
    /* The extremes of several sites in one function do not add up. */
    bool has_extremes = node == known && p->rows.calls == timer.value[TR_TIMER_CALLS];
    timer.value[TR_TIMER_MIN] = !has_extremes              ? INFINITY
                                : p->rows.count < p->ranks ? 0
                                                           : p->rows.min;
    timer.value[TR_TIMER_MAX] = has_extremes ? p->rows.max : INFINITY;
    timer.value[TR_TIMER_TIME] = seconds / p->ranks;
    timer.value[TR_TIMER_CALLS] /= p->ranks;
    tr_timers_add(t, node, timer);
    p->rows.count = p->rows.calls = 0;
}

static void take_heading(parser *p, tr_str line)
{
    p->section = tr_str_holds(line, "MPI Time (seconds)")              ? TASKS
                 : tr_str_holds(line, "Callsites:")                    ? SITES
                 : tr_str_holds(line, "Callsite Time statistics (all") ? STATISTICS
                 : tr_str_holds(line, "End of Report")                 ? END
                                                                       : OTHER;
}

static void take_line(parser *p, tr_str line)
{
    tr_match match;
    if (tr_str_skip(&line, "@---")) {
        take_heading(p, line);
    } else if (p->section == HEAD && tr_template_match(p->templates[SETTING], line, 0, &match)) {
        bool is_command = tr_str_is(tr_match_text(&match, "timer"), "Command");
        g_hash_table_insert(p->timers->settings, g_strdup(is_command ? "command" : "mpiP version"),
                            tr_str_dup(tr_match_text(&match, "parent")));
    } else if (p->section == TASKS && tr_template_match(p->templates[TASK], line, 0, &match)) {
        double *longest = &tr_timer_at(p->timers, TR_WHOLE_TIMER)->value[TR_TIMER_MAX];
        *longest = fmax(*longest, tr_match_number(&match, "time"));
        p->ranks++;
    } else if (p->section == SITES && tr_template_match(p->templates[SITE], line, 0, &match)) {
        take_site(p, &match);
    } else if (p->section == STATISTICS && p->ranks > 0 &&
               tr_template_match(p->templates[STATISTIC], line, 0, &match)) {
        take_statistic(p, &match);
    }
}

static bool read_mpip(tr_source *source, GError **error)
{
    g_auto(parser)
        p = {.timers = tr_timers_new(),
             .callers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
    for (size_t i = 0; i < LAYOUTS; i++)
        p.templates[i] = tr_template_new(TEMPLATES[i], NULL);
    for (tr_str line; p.section != END && !p.timers->error && tr_stream_line(source->in, &line);)
        if (line.size < 4096)
            take_line(&p, line);
    if (!tr_stream_ok(source->in, error))
        return false;
    if (p.timers->error)
        return tr_fail_at(error, source->in, "%s", p.timers->error->message);
    if (p.section != END)
        return tr_fail_at(error, source->in, "mpiP's report is cut off before its end");
    if (p.ranks == 0)
        return tr_fail_at(
            error, source->in,
            "this is a concise report, without the ranks' times; run mpiP without -c");
    tr_timers_set_number(p.timers, "ranks", p.ranks);
    tr_timers_fill_run(p.timers, "(program)", tr_source_add_run(source, NULL));
    return true;
}

static bool sniff_mpip(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_str_skip(&head, "@ mpiP");
}

const tr_reader tr_reader_mpip = {.name = "mpip", .sniff = sniff_mpip, .read = read_mpip};
