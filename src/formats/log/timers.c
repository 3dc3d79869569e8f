#include "formats/log/timers.h"

#include "base/number.h"
#include "base/tally.h"

static const char *const VALUE_FIELDS[] = {"time",    "min", "max",   "own", "own_min",
                                           "own_max", "cpu", "calls", NULL};

typedef struct {
    size_t indent;
    tr_node node;
} open_timer;

typedef struct {
    gint64 key; /* the node above the rank */
    tr_timer timer;
} rank_timer;

static tr_timer empty_timer(void)
{
    return tr_timer_of(&(tr_match){0}, 1);
}

tr_timers *tr_timers_new(void)
{
    tr_timers *t = g_new(tr_timers, 1);
    *t = (tr_timers){.tree = tr_tree_new(),
                     .timers = g_array_new(false, false, sizeof(tr_timer)),
                     .latest = g_hash_table_new(g_str_hash, g_str_equal),
                     .by_rank = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                     .settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     .merits = g_array_new(false, false, sizeof(tr_merit)),
                     .notes = tr_notes_new(),
                     .indents = g_array_new(false, false, sizeof(open_timer)),
                     .held = g_array_new(false, false, sizeof(tr_held_timer))};
    tr_timers_child(t, TR_NO_NODE, tr_str_of(""));
    return t;
}

void tr_timers_free(tr_timers *t)
{
    tr_tree_free(t->tree);
    g_array_unref(t->timers);
    g_hash_table_unref(t->latest);
    g_hash_table_unref(t->by_rank);
    g_hash_table_unref(t->settings);
    g_array_unref(t->merits);
    g_ptr_array_unref(t->notes);
    g_clear_error(&t->error);
    g_array_unref(t->indents);
    g_array_unref(t->held);
    g_free(t);
}

bool tr_is_timer_field(const char *name)
{
    static const char *const OTHERS[] = {"region", "parent", "timer", "indent",
                                         "rank",   "value",  NULL};
    return *name == '_' || g_strv_contains(VALUE_FIELDS, name) || g_strv_contains(OTHERS, name);
}

tr_timer tr_timer_of(const tr_match *match, double usual_seconds)
{
    tr_timer timer = {0};
    for (int v = 0; v < TR_TIMER_CALLS; v++)
        timer.value[v] = tr_match_seconds(match, VALUE_FIELDS[v], usual_seconds);
    timer.value[TR_TIMER_CALLS] = tr_match_number(match, "calls");
    return timer;
}

bool tr_timer_is_empty(const tr_timer *timer)
{
    for (int v = 0; v < TR_TIMER_VALUES; v++)
        if (!isnan(timer->value[v]))
            return false;
    return true;
}

tr_node tr_timers_child(tr_timers *t, tr_node parent, tr_str name)
{
    tr_node node = t->error ? TR_NO_NODE : tr_tree_child(t->tree, parent, name, &t->error);
    if (node == TR_NO_NODE)
        return parent;
    if (node == t->timers->len) {
        tr_timer timer = empty_timer();
        g_array_append_val(t->timers, timer);
        g_hash_table_insert(t->latest, (char *)t->tree->name[node], GUINT_TO_POINTER(node));
    }
    return node;
}

tr_node tr_timers_indented(tr_timers *t, size_t indent, tr_str name)
{
    guint depth = t->indents->len;
    while (depth > 0 && g_array_index(t->indents, open_timer, depth - 1).indent >= indent)
        depth--;
    g_array_set_size(t->indents, depth);
    tr_node parent = depth > 0 ? g_array_index(t->indents, open_timer, depth - 1).node : t->parent;
    open_timer opened = {indent, tr_timers_child(t, parent, name)};
    g_array_append_val(t->indents, opened);
    return opened.node;
}

tr_node tr_timers_find(const tr_timers *t, tr_str name)
{
    g_autofree char *key = tr_str_dup(name);
    tr_node node = key ? GPOINTER_TO_UINT(g_hash_table_lookup(t->latest, key)) : TR_WHOLE_TIMER;
    return node == TR_WHOLE_TIMER ? TR_NO_NODE : node;
}

static void merge(tr_timer *own, tr_timer timer, bool replaces)
{
    for (int v = 0; v < TR_TIMER_VALUES; v++)
        if (!isnan(timer.value[v]))
            own->value[v] = timer.value[v] + (replaces ? 0 : tr_or_zero(own->value[v]));
    own->overlaps |= timer.overlaps;
}

void tr_timers_add(tr_timers *t, tr_node node, tr_timer timer)
{
    merge(tr_timer_at(t, node), timer, false);
}

void tr_timers_set(tr_timers *t, tr_node node, tr_timer timer)
{
    merge(tr_timer_at(t, node), timer, true);
}

void tr_timers_put_rank(tr_timers *t, tr_node node, uint32_t rank, tr_timer timer, bool replaces)
{
    rank_timer fresh = {(gint64)node << 32 | rank, empty_timer()};
    rank_timer *own = g_hash_table_lookup(t->by_rank, &fresh.key);
    if (!own)
        g_hash_table_add(t->by_rank, own = g_memdup2(&fresh, sizeof fresh));
    merge(&own->timer, timer, replaces);
}

void tr_timers_fold_ranks(tr_timers *t)
{
    g_autoptr(GList) all = g_hash_table_get_keys(t->by_rank);
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    g_autofree guint *entered = g_new0(guint, t->timers->len);
    for (const GList *item = all; item; item = item->next)
        g_hash_table_add(ranks, GUINT_TO_POINTER((uint32_t)((rank_timer *)item->data)->key));
    guint count = g_hash_table_size(ranks);
    for (const GList *item = all; item; item = item->next) {
        const rank_timer *own = item->data;
        tr_node node = (tr_node)(own->key >> 32);
        double time = own->timer.value[TR_TIMER_TIME], *sums = tr_timer_at(t, node)->value;
        tr_timer share = own->timer;
        for (int v = 0; v < TR_TIMER_VALUES; v++)
            share.value[v] /= count;
        share.value[TR_TIMER_MIN] = share.value[TR_TIMER_MAX] = NAN;
        tr_timers_add(t, node, share);
        sums[TR_TIMER_MIN] = fmin(sums[TR_TIMER_MIN], time);
        sums[TR_TIMER_MAX] = fmax(sums[TR_TIMER_MAX], time);
        entered[node]++;
    }
    for (tr_node node = 0; node < t->timers->len; node++)
        if (entered[node] > 0 && entered[node] < count)
            tr_timer_at(t, node)->value[TR_TIMER_MIN] = 0;
    if (count > 0 && isnan(tr_timers_number(t, "ranks")))
        tr_timers_set_number(t, "ranks", count);
    g_hash_table_remove_all(t->by_rank);
}

void tr_timers_set_merit(tr_timers *t, tr_merit merit)
{
    for (guint i = t->merits->len; i-- > 0;)
        if (strcmp(g_array_index(t->merits, tr_merit, i).name, merit.name) == 0)
            g_array_remove_index(t->merits, i);
    g_array_append_val(t->merits, merit);
}

void tr_timers_set_number(tr_timers *t, const char *key, double number)
{
    if (isfinite(number))
        g_hash_table_insert(t->settings, g_strdup(key), g_strdup(tr_number_exact(number).text));
}

double tr_timers_number(const tr_timers *t, const char *key)
{
    const char *text = g_hash_table_lookup(t->settings, key);
    double number = 0;
    return text && tr_parse_number(tr_str_of(text), &number) ? number : NAN;
}

bool tr_timers_are_empty(const tr_timers *t)
{
    return t->tree->count == 1 && tr_timer_is_empty(tr_timer_at(t, TR_WHOLE_TIMER)) &&
           g_hash_table_size(t->by_rank) == 0;
}

/* A timer that has run on has more calls and no less time, or else the same of both. Those that
 * were running at both reports, as that of `main` is, are outvoted. */
bool tr_timers_continue(const tr_timers *earlier, const tr_timers *later)
{
    size_t count = earlier->tree->count, agree = 0, running = 0;
    g_autofree tr_node *twin = g_new0(tr_node, count);
    for (tr_node node = 1; node < count; node++) {
        twin[node] = tr_tree_find(later->tree, twin[earlier->tree->parent[node]],
                                  tr_str_of(earlier->tree->name[node]));
        if (twin[node] == TR_NO_NODE)
            return false;
        const double *a = tr_timer_at(earlier, node)->value,
                     *b = tr_timer_at(later, twin[node])->value;
        if (isnan(a[TR_TIMER_CALLS]))
            continue;
        if (b[TR_TIMER_CALLS] < a[TR_TIMER_CALLS] || b[TR_TIMER_TIME] < a[TR_TIMER_TIME])
            return false;
        bool is_running =
            b[TR_TIMER_CALLS] == a[TR_TIMER_CALLS] && b[TR_TIMER_TIME] != a[TR_TIMER_TIME];
        running += is_running;
        agree += !is_running;
    }
    return agree > 2 * running && g_strcmp0(g_hash_table_lookup(earlier->settings, "ranks"),
                                            g_hash_table_lookup(later->settings, "ranks")) == 0;
}
