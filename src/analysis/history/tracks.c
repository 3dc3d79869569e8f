#include "analysis/history/tracks.h"

#include "analysis/history/subjects.h"

/* The track that one of an entry's numbers goes to. */
typedef struct {
    size_t number;
    tr_track *track;
    double factor; /* to its unit, which is that of its first entry */
} route;

/* All that belongs to one subject. */
typedef struct {
    GHashTable *routes; /* a GArray of route, by layout */
    GHashTable *tracks; /* a set of them */
    GPtrArray *list;
} yard;

static void free_track(tr_track *track)
{
    g_free(track->points);
    g_clear_pointer(&track->steps, g_array_unref);
    g_free(track);
}

static guint hash_track(const void *key)
{
    const tr_track *track = key;
    return g_direct_hash(track->gauge.name) * 31 + track->region;
}

static gboolean are_one_track(const void *a, const void *b)
{
    const tr_track *x = a, *y = b;
    return x->region == y->region && x->gauge.name == y->gauge.name &&
           !isnan(tr_unit_factor(x->gauge.unit, y->gauge.unit));
}

static void add_route(yard *y, GArray *routes, tr_track wanted, size_t number)
{
    tr_track *track = g_hash_table_lookup(y->tracks, &wanted);
    if (!track) {
        track = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(y->tracks, track);
        g_ptr_array_add(y->list, track);
    }
    track->gauge.better = track->gauge.better ? track->gauge.better : wanted.gauge.better;
    g_array_append_vals(
        routes, &(route){number, track, tr_unit_factor(wanted.gauge.unit, track->gauge.unit)}, 1);
}

static tr_better direction_in(const char *word)
{
    return strcmp(word, "lower") == 0    ? TR_BETTER_LOWER
           : strcmp(word, "higher") == 0 ? TR_BETTER_HIGHER
                                         : TR_BETTER_UNKNOWN;
}

bool tr_check_directions(const GPtrArray *better, GError **error)
{
    for (size_t i = 0; better && i < better->len; i++) {
        const char *text = better->pdata[i], *sign = strrchr(text, '=');
        if (!direction_in(sign ? sign + 1 : text))
            return tr_fail(error, TR_ERROR_USAGE,
                           "--better takes lower, higher, NAME=lower or NAME=higher, not '%s'",
                           text);
    }
    return true;
}

/* What the user says of a name comes first, and what they say of all comes last. */
static tr_gauge with_direction(tr_gauge gauge, const GPtrArray *better)
{
    gauge.better = gauge.better ? gauge.better : tr_meaning_of(gauge.name, gauge.unit).better;
    size_t size = strlen(gauge.name);
    for (size_t i = 0; better && i < better->len; i++) {
        const char *text = better->pdata[i];
        if (g_ascii_strncasecmp(text, gauge.name, size) == 0 && text[size] == '=' &&
            direction_in(text + size + 1))
            gauge.better = direction_in(text + size + 1);
        else if (!gauge.better)
            gauge.better = direction_in(text);
    }
    return gauge;
}

static bool is_wanted(const tr_gauge *gauge, const GPtrArray *metrics)
{
    for (size_t m = 0; metrics && m < metrics->len; m++)
        if (g_ascii_strcasecmp(metrics->pdata[m], gauge->name) == 0 ||
            (strcmp(metrics->pdata[m], "*") == 0 && strcmp(gauge->name, TR_SAMPLE_PERIOD) != 0))
            return true;
    return !gauge->is_minor && (!metrics || metrics->len == 0);
}

static const GArray *find_routes(yard *y, const tr_tree *tree, const tr_subject *subject,
                                 const tr_layout *layout, const tr_history_query *query)
{
    GArray *routes = g_hash_table_lookup(y->routes, layout);
    if (routes)
        return routes;
    routes = g_array_new(false, false, sizeof(route));
    g_hash_table_insert(y->routes, (tr_layout *)layout, routes);
    for (size_t g = 0, first = 0; g < layout->gauges->len; g++) {
        const tr_gauge *gauge = tr_layout_gauge(layout, g);
        size_t regions = gauge->has_regions ? layout->regions->len : 0;
        bool wanted = is_wanted(gauge, query->metrics);
        tr_gauge directed = wanted ? with_direction(*gauge, query->better) : *gauge;
        if (wanted && (!query->regions || query->regions->len == 0))
            add_route(y, routes, (tr_track){subject, directed, TR_NO_NODE}, first);
        for (size_t r = 0; wanted && !query->whole_only && r < regions; r++) {
            tr_node node = g_array_index(layout->regions, tr_node, r);
            if (tr_fits_any(query->regions, tree->name[node]))
                add_route(y, routes, (tr_track){subject, directed, node}, first + 1 + r);
        }
        first += 1 + regions;
    }
    return routes;
}

static void add_points(const GArray *routes, const double *numbers, tr_placed placed)
{
    for (size_t r = 0; r < routes->len; r++) {
        const route *to = &g_array_index(routes, route, r);
        tr_track *track = to->track;
        if (isnan(numbers[to->number]))
            continue;
        if (track->count == track->capacity) {
            track->capacity = MAX(2 * track->capacity, 4);
            track->points = g_renew(tr_reading, track->points, track->capacity);
        }
        track->points[track->count] = (tr_reading){numbers[to->number] * to->factor, placed.commit,
                                                   placed.entry, (uint32_t)track->count, 1};
        track->count++;
    }
}

/* The gauges stay in the order in which they came, each with its whole run first. */
static void move_tracks(yard *y, GPtrArray *tracks)
{
    for (size_t first = 0; first < y->list->len; first++) {
        const tr_track *lead = y->list->pdata[first];
        tr_gauge gauge = lead ? lead->gauge : (tr_gauge){0};
        for (size_t t = first; lead && t < y->list->len; t++) {
            tr_track *track = y->list->pdata[t];
            if (!track || track->gauge.name != gauge.name ||
                isnan(tr_unit_factor(track->gauge.unit, gauge.unit)))
                continue;
            y->list->pdata[t] = NULL;
            if (track->count > 0)
                g_ptr_array_add(tracks, track);
            else
                free_track(track);
        }
    }
    g_hash_table_unref(y->routes);
    g_hash_table_unref(y->tracks);
    g_ptr_array_unref(y->list);
}

static void explain_emptiness(const tr_ledger *ledger, const tr_history_query *query,
                              GError **error)
{
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    g_autoptr(GPtrArray) regions = tr_tree_names(ledger->tree);
    GHashTableIter layouts;
    bool has_metric = !query->metrics || query->metrics->len == 0;
    g_hash_table_iter_init(&layouts, ledger->layout_index);
    for (tr_layout *layout = NULL; g_hash_table_iter_next(&layouts, NULL, (void **)&layout);)
        for (size_t g = 0; g < layout->gauges->len; g++) {
            has_metric |= is_wanted(tr_layout_gauge(layout, g), query->metrics);
            if (!g_ptr_array_find(metrics, tr_layout_gauge(layout, g)->name, NULL))
                g_ptr_array_add(metrics, (char *)tr_layout_gauge(layout, g)->name);
        }
    if (!has_metric)
        tr_fail_unknown(error, "metric", query->metrics->pdata[0], metrics);
    else if (query->regions && query->regions->len > 0)
        tr_fail_unknown(error, "region", query->regions->pdata[0], regions);
    else
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "the chosen results have no values");
}

GPtrArray *tr_lay_tracks(const tr_ledger *ledger, const GArray *placed, const tr_subject **subjects,
                         const GPtrArray *sorted, const tr_history_query *query, GError **error)
{
    g_autoptr(GHashTable) yard_of = g_hash_table_new(NULL, NULL);
    g_autofree yard *yards = g_new(yard, sorted->len + 1);
    for (size_t s = 0; s < sorted->len; s++) {
        yards[s] = (yard){g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                          g_hash_table_new(hash_track, are_one_track), g_ptr_array_new()};
        g_hash_table_insert(yard_of, sorted->pdata[s], &yards[s]);
    }
    /* A setup nearly always has the layout that it had last time. */
    g_autofree const tr_layout **layouts = g_new0(const tr_layout *, ledger->setups->len + 1);
    g_autofree const GArray **routes = g_new0(const GArray *, ledger->setups->len + 1);
    for (size_t p = 0; p < placed->len; p++) {
        const tr_entry *entry = tr_ledger_entry(ledger, g_array_index(placed, tr_placed, p).entry);
        size_t s = entry->setup->index;
        if (!routes[s] || layouts[s] != entry->layout)
            routes[s] = find_routes(g_hash_table_lookup(yard_of, subjects[s]), ledger->tree,
                                    subjects[s], layouts[s] = entry->layout, query);
        add_points(routes[s], tr_entry_numbers(ledger, entry, 0),
                   g_array_index(placed, tr_placed, p));
    }
    g_autoptr(GPtrArray) tracks = g_ptr_array_new_with_free_func((GDestroyNotify)free_track);
    for (size_t s = 0; s < sorted->len; s++)
        move_tracks(&yards[s], tracks);
    if (tracks->len == 0)
        explain_emptiness(ledger, query, error);
    return tracks->len > 0 ? g_steal_pointer(&tracks) : NULL;
}
