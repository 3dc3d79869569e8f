#include "formats/log/listener.h"

enum {
    SIGNS = TR_STARTS | TR_REPORTS | TR_TELLS,
    MAX_STRAY_LINES = 1000, /* in a row, after which a table is taken to have ended */
    MAX_LINE_BYTES = 4096,  /* but for a rule that repeats */
};

struct tr_listener {
    const tr_dialect *dialect;
    GPtrArray *templates; /* by rule */
    GArray *runs;
    const tr_watcher *watcher;

    tr_timers *early;    /* has only settings */
    tr_timers *timers;   /* NULL until the dialect is recognised */
    tr_timers *reported; /* the last report, until it is known whether `timers` continue it */
    bool is_unfinished, has_failed, is_report, was_continued;
    char *rank; /* that prints the run, if the lines say so */

    unsigned table;
    size_t rows, stray_lines;
};

tr_listener *tr_listener_new(const tr_dialect *dialect, GArray *runs, const tr_watcher *watcher)
{
    tr_listener *l = g_new(tr_listener, 1);
    *l = (tr_listener){dialect, g_ptr_array_new_with_free_func((GDestroyNotify)tr_template_free),
                       runs, watcher};
    for (const tr_rule *rule = dialect->rules; rule->template; rule++)
        g_ptr_array_add(l->templates, tr_template_new(rule->template, NULL));
    return l;
}

void tr_listener_free(tr_listener *l)
{
    g_ptr_array_unref(l->templates);
    g_clear_pointer(&l->early, tr_timers_free);
    g_clear_pointer(&l->timers, tr_timers_free);
    g_clear_pointer(&l->reported, tr_timers_free);
    g_free(l->rank);
    g_free(l);
}

static tr_str cue_of(const tr_listener *l, guint index)
{
    const char *own = l->dialect->rules[index].cue;
    return own ? tr_str_of(own) : tr_template_cue(l->templates->pdata[index]);
}

static bool is_awake(const tr_listener *l, const tr_rule *rule)
{
    if (rule->in)
        return rule->in & l->table;
    if (rule->does & TR_OUTSIDE && l->table)
        return false;
    return l->timers || rule->does & (SIGNS | TR_EARLY);
}

void tr_listener_add_cues(const tr_listener *l, tr_cues *cues)
{
    for (guint i = 0; i < l->templates->len; i++) {
        const tr_rule *rule = &l->dialect->rules[i];
        if (!rule->in && (l->timers || rule->does & (SIGNS | TR_EARLY)))
            tr_cues_add(cues, cue_of(l, i));
    }
}

bool tr_listener_has_recognised(const tr_listener *l)
{
    return l->timers;
}

bool tr_listener_is_in_table(const tr_listener *l)
{
    return l->table;
}

static void copy_setting(void *key, void *text, void *to)
{
    g_hash_table_insert(to, g_strdup(key), g_strdup(text));
}

static bool has_failed(const tr_listener *l)
{
    return l->has_failed || l->is_unfinished || tr_timers_are_empty(l->timers) ||
           (l->dialect->needs_whole && g_hash_table_size(l->timers->by_rank) == 0 &&
            tr_timer_is_empty(tr_timer_at(l->timers, TR_WHOLE_TIMER)));
}

static void hand_over(tr_listener *l, tr_timers **timers, bool has_failed)
{
    if (l->dialect->finish && !has_failed)
        l->dialect->finish(*timers);
    tr_logged_run run = {l->dialect, g_steal_pointer(timers), has_failed};
    g_array_append_val(l->runs, run);
}

static void settle_reported(tr_listener *l)
{
    if (!l->reported)
        return;
    bool continues = tr_timers_continue(l->reported, l->timers);
    if (continues || (l->was_continued && l->is_unfinished))
        g_clear_pointer(&l->reported, tr_timers_free);
    else
        hand_over(l, &l->reported, false);
    l->was_continued = continues;
}

void tr_listener_finish(tr_listener *l)
{
    settle_reported(l);
    if (l->timers)
        hand_over(l, &l->timers, has_failed(l));
    l->was_continued = false;
}

/* A program that is ended while it prints a report now and then has not run to its end. */
void tr_listener_take_kill(tr_listener *l)
{
    settle_reported(l);
    l->has_failed |= l->timers && l->was_continued;
}

static void start_run(tr_listener *l, unsigned does)
{
    bool is_next_report = does & TR_REPORTS && l->timers && l->is_report;
    if (does & TR_STARTS || is_next_report || !l->timers) {
        tr_timers *fresh = tr_timers_new();
        if (is_next_report)
            g_hash_table_foreach(l->timers->settings, copy_setting, fresh->settings);
        if (is_next_report && !has_failed(l)) {
            settle_reported(l);
            l->reported = l->timers;
        } else {
            tr_listener_finish(l);
        }
        l->timers = fresh;
        l->is_unfinished = l->has_failed = l->is_report = false;
        l->table = 0;
    }
    l->is_report |= (does & TR_REPORTS) != 0;
    if (l->early)
        g_hash_table_foreach(l->early->settings, copy_setting, l->timers->settings);
}

static void take_settings(tr_timers *t, const tr_match *match)
{
    for (const tr_capture *field = match->fields; field < match->fields + match->count; field++) {
        if (tr_is_timer_field(field->name) || field->text.size == 0)
            continue;
        double number = tr_match_number(match, field->name);
        if (isfinite(number) && tr_str_holds(field->text, ",") && field->text.size > 4 &&
            field->text.at[field->text.size - 4] == ',')
            tr_timers_set_number(t, field->name, number); /* "1,048,576" */
        else
            g_hash_table_insert(t->settings, g_strdup(field->name),
                                tr_str_dup(tr_str_trim(field->text)));
    }
}

/* Once a run has timers, a setting that it has already is the next run's. */
static void take_late_settings(tr_timers *t, const tr_match *match)
{
    for (size_t i = 0; !tr_timers_are_empty(t) && i < match->count; i++)
        if (g_hash_table_contains(t->settings, match->fields[i].name))
            return;
    take_settings(t, match);
}

static tr_node find_region(const tr_listener *l, const tr_match *match)
{
    tr_timers *t = l->timers;
    const char *separator = l->dialect->separator;
    tr_str name = tr_match_text(match, "region"), indent = tr_match_text(match, "indent");
    if (!name.at)
        return t->named;
    if (indent.at)
        return tr_timers_indented(t, indent.size, name);
    tr_node node = t->parent;
    for (const char *stop = NULL;
         separator && (stop = memmem(name.at, name.size, separator, strlen(separator)));) {
        if (stop > name.at)
            node = tr_timers_child(t, node, tr_str_trim(tr_str_between(name.at, stop)));
        name = tr_str_trim(tr_str_between(stop + strlen(separator), name.at + name.size));
    }
    return name.size > 0 ? tr_timers_child(t, node, name) : node;
}

/* False if the line has none. */
static bool take_timer(const tr_listener *l, const tr_rule *rule, const tr_match *match)
{
    tr_timers *t = l->timers;
    tr_str parent = tr_match_text(match, "parent"), named = tr_match_text(match, "timer");
    tr_timer timer =
        tr_timer_of(match, l->dialect->unit_seconds > 0 ? l->dialect->unit_seconds : 1);
    if (rule->take) {
        rule->take(t, match);
        return !tr_timer_is_empty(&timer);
    }
    if (parent.at) {
        t->parent = tr_timers_find(t, parent);
        t->parent = t->parent != TR_NO_NODE ? t->parent : tr_timers_child(t, 0, parent);
    }
    if (named.at)
        t->named = tr_timers_child(t, t->parent, named);
    if (tr_timer_is_empty(&timer))
        return false;
    timer.overlaps = rule->does & TR_OVERLAPS;
    tr_node node = find_region(l, match);
    if (node == TR_WHOLE_TIMER && !(rule->does & TR_REPLACES) &&
        !isnan(tr_timer_at(t, node)->value[TR_TIMER_TIME]))
        tr_note(t->notes, "the log has several whole times, which are added up");
    double rank = tr_match_number(match, "rank");
    if (rank >= 0 && rank < INT32_MAX)
        tr_timers_put_rank(t, node, (uint32_t)rank, timer, rule->does & TR_REPLACES);
    else
        (rule->does & TR_REPLACES ? tr_timers_set : tr_timers_add)(t, node, timer);
    return true;
}

/* True if the line gave a timer. */
static bool apply(tr_listener *l, const tr_rule *rule, const tr_match *match)
{
    if (rule->does & TR_EARLY) {
        l->early = l->early ? l->early : tr_timers_new();
        take_settings(l->early, match);
        if (l->timers && rule->does & TR_LATE)
            take_late_settings(l->timers, match);
        return false;
    }
    if (rule->does & SIGNS)
        start_run(l, rule->does);
    take_settings(l->timers, match);
    if (rule->merit.name) {
        tr_merit merit = rule->merit;
        merit.value = tr_match_number(match, "value") * (merit.value != 0 ? merit.value : 1);
        tr_timers_set_merit(l->timers, merit);
    }
    if (rule->opens) {
        l->table = rule->opens;
        l->rows = 0;
    }
    bool is_row = take_timer(l, rule, match);
    l->rows += is_row && !rule->opens;
    l->stray_lines = 0;
    if (rule->does & TR_CLOSES && l->rows == 0)
        return false;
    l->table = rule->does & TR_CLOSES ? 0 : l->table;
    l->is_unfinished = rule->does & TR_BEGINS || (l->is_unfinished && !(rule->does & TR_ENDS));
    l->has_failed |= (rule->does & TR_FAILS) != 0;
    return is_row;
}

/* The first line of a run shows whether a launcher labels them. Other ranks' lines are not the
 * run's, unless that has ended. */
static bool match_line(tr_listener *l, guint index, const tr_log_line *line, tr_match *match)
{
    tr_template *template = l->templates->pdata[index];
    unsigned does = l->dialect->rules[index].does;
    bool is_own = !l->rank || line->rank.size == 0 || tr_str_is(line->rank, l->rank);
    bool is_first = does & TR_EARLY || !l->timers ||
                    (does & (TR_STARTS | TR_REPORTS) && (is_own || !has_failed(l)));
    if (!is_first)
        return is_own && tr_template_match(template, l->rank ? line->bare : line->text, 0, match);
    bool has_prefix = line->rank.size > 0 && !tr_template_has(template, "rank") &&
                      tr_template_match(template, line->bare, 0, match);
    if (!has_prefix && !tr_template_match(template, line->text, 0, match))
        return false;
    if (!(does & TR_EARLY)) {
        g_free(l->rank);
        l->rank = has_prefix ? tr_str_dup(line->rank) : NULL;
    }
    return true;
}

/* A number or a name at the very end of a file may have lost its own end. */
static bool is_cut(const tr_log_line *line, const tr_match *match)
{
    if (!line->is_cut || match->count == 0)
        return false;
    tr_str last = match->fields[match->count - 1].text;
    tr_str rest = tr_str_between(last.at + last.size, line->text.at + line->text.size);
    return rest.size == 0 || strcmp(match->fields[match->count - 1].name, "timer") == 0 ||
           (rest.size <= 2 && g_ascii_tolower(*rest.at) == 'e');
}

void tr_listener_take(tr_listener *l, const tr_log_line *line)
{
    bool has_timer = false;
    if (l->table && ++l->stray_lines > MAX_STRAY_LINES)
        l->table = 0;
    for (guint i = 0; i < l->templates->len && !has_timer; i++) {
        const tr_rule *rule = &l->dialect->rules[i];
        if (!is_awake(l, rule) || (line->text.size > MAX_LINE_BYTES && !(rule->does & TR_REPEATS)))
            continue;
        tr_template *template = l->templates->pdata[i];
        tr_str cue = cue_of(l, i);
        tr_match match;
        bool matches = memmem(line->text.at, line->text.size, cue.at, cue.size) &&
                       match_line(l, i, line, &match);
        while (matches && !is_cut(line, &match)) {
            if (l->watcher)
                l->watcher->see(l->watcher->data, rule, &match, line->number);
            has_timer = apply(l, rule, &match);
            matches = rule->does & TR_REPEATS &&
                      tr_template_match(template, match.line, match.end, &match);
        }
    }
}
