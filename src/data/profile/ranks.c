#include "data/profile/ranks.h"

#include "base/tally.h"

/* A thread is idle if it works for less than this share of the time of its rank's busiest one. */
static const double IDLE_SHARE = 0.01;
/* A thread with less than this share of the lead's time in a region only passed through it. */
static const double ABSENT_SHARE = 0.05;

/* Where a lead has more time than another thread: in serial regions, which that thread did not
 * enter, and in parallel ones. */
typedef enum { SERIAL, PARALLEL } region_kind;
typedef struct {
    double in[2];
} surplus;

typedef struct {
    double total, waiting;
} thread_time;

typedef struct {
    uint32_t first, lead; /* locations */
    uint32_t workers;
    double busiest;
    surplus lead_time;
    surplus given; /* summed over the workers */
} rank;

typedef enum { NO_WAIT, WAIT, IN_WAIT } row_kind;

struct tr_merger {
    const tr_run *run;
    const tr_column *column;
    bool shares_time;
    /* By location. Each step needs only some of these, so they are apart for the cache's sake. */
    uint32_t *rank_of;
    bool *works;
    thread_time *times;
    surplus *behind; /* less the lead's own time, which is all of it for a thread that has none */
    surplus *given;  /* the shares of that which fill its unmeasured time */

    rank *ranks;
    uint32_t rank_count;
    uint8_t *row_kinds;
    /* By row, summed over the ranks: the leads' time, and the workers' mean where a lead has none.
     */
    double *lead_times, *worker_times;
    bool *is_parallel; /* the workers run it too, though at a call path of their own */
    tr_sample *merged; /* for the ranks that the row at hand has */
    GArray *sorted;    /* room for a row's samples, in the order of their ranks */
};

static const tr_location *location_at(const tr_run *run, uint32_t location)
{
    return &g_array_index(run->locations, tr_location, location);
}

tr_column *tr_column_add_by_rank(tr_column *column)
{
    tr_metric metric = column->metric;
    metric.combine = metric.combine == TR_COMBINE_MEAN ? TR_COMBINE_NONE : metric.combine;
    column->by_rank = g_new0(tr_by_rank, 1);
    return column->by_rank->column = tr_column_new(&metric);
}

void tr_by_rank_free(tr_by_rank *by_rank)
{
    tr_column_free(by_rank->column);
    g_free(by_rank->works);
    g_free(by_rank->on_device);
    g_free(by_rank->spreads[0]);
    g_free(by_rank->spreads[1]);
    g_free(by_rank);
}

uint32_t *tr_run_first_locations(const tr_run *run)
{
    uint32_t *firsts = g_new0(uint32_t, run->locations->len + 1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < run->locations->len; i++) {
        void *key = (void *)&location_at(run, i)->rank;
        if (!g_hash_table_contains(seen, key))
            g_hash_table_insert(seen, key, GUINT_TO_POINTER(i));
        firsts[i] = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key));
    }
    return firsts;
}

bool tr_column_shares_time(const tr_column *column, const tr_run *run)
{
    const tr_metric *metric = &column->metric;
    return metric->is_time && metric->combine == TR_COMBINE_SUM &&
           (metric->kind == TR_KIND_EXCLUSIVE ||
            (metric->kind == TR_KIND_INCLUSIVE && !run->overlaps));
}

bool tr_location_works(const tr_column *column, const tr_run *run, uint32_t location)
{
    const bool *works = column->by_rank ? column->by_rank->works : NULL;
    return works ? works[location] : !location_at(run, location)->is_device;
}

/* True for "poll", for the C library's own names for it, such as "__GI___poll", and for what our
 * sampler calls a wait. */
static bool is_blocking_call(const char *name)
{
    static const char *const CALLS[] = {"poll",
                                        "ppoll",
                                        "select",
                                        "pselect",
                                        "epoll_wait",
                                        "epoll_pwait",
                                        "futex",
                                        "futex_wait",
                                        "sem_wait",
                                        "sem_timedwait",
                                        "sleep",
                                        "usleep",
                                        "nanosleep",
                                        "clock_nanosleep",
                                        "pthread_cond_wait",
                                        "pthread_cond_timedwait",
                                        "(not running)",
                                        "(waiting for threads)"};
    tr_str call = tr_str_of(name);
    while (tr_str_skip(&call, "_") || tr_str_skip(&call, "GI_") || tr_str_skip(&call, "libc_"))
        continue;
    call.size = *call.at == '(' ? call.size : strcspn(call.at, "@( ");
    for (size_t i = 0; i < G_N_ELEMENTS(CALLS); i++)
        if (tr_str_is(call, CALLS[i]))
            return true;
    return false;
}

static uint8_t *find_waits(const tr_tree *tree)
{
    uint8_t *kinds = g_new0(uint8_t, tree->count + 1);
    for (size_t row = 0; row < tree->count; row++) {
        tr_node up = tree->parent[row];
        kinds[row] = up != TR_NO_NODE && kinds[up] != NO_WAIT ? IN_WAIT
                     : is_blocking_call(tree->name[row])      ? WAIT
                                                              : NO_WAIT;
    }
    return kinds;
}

static tr_merger *group_threads(const tr_column *column, const tr_run *run)
{
    uint32_t locations = run->locations->len;
    g_autofree uint32_t *firsts = tr_run_first_locations(run);
    tr_merger *m = g_new(tr_merger, 1);
    *m = (tr_merger){.run = run,
                     .column = column,
                     .rank_of = g_new(uint32_t, locations),
                     .works = g_new(bool, locations),
                     .times = g_new0(thread_time, locations),
                     .behind = g_new0(surplus, locations),
                     .given = g_new0(surplus, locations),
                     .ranks = g_new0(rank, locations),
                     .merged = g_new(tr_sample, locations),
                     .sorted = g_array_new(false, false, sizeof(tr_sample))};
    for (uint32_t i = 0; i < locations; i++) {
        if (firsts[i] == i)
            m->ranks[m->rank_count++] = (rank){.first = i, .lead = UINT32_MAX};
        m->works[i] = tr_location_works(column, run, i);
        m->rank_of[i] = firsts[i] == i ? m->rank_count - 1 : m->rank_of[firsts[i]];
    }
    return m;
}

/* Our sampler knows what lies inside a parallel region, and gives 0 to the workers that had no part
 * in it. */
static bool *find_rows_with_zeros(const tr_column *column, size_t rows)
{
    bool *has_zero = g_new0(bool, rows);
    const tr_samples *lists = column->value.located;
    for (size_t row = 0; lists && row < MIN(rows, column->capacity); row++)
        for (size_t i = 0; i < lists[row].count; i++)
            has_zero[row] |= lists[row].at[i].value == 0;
    return has_zero;
}

tr_merger *tr_merger_new(tr_column *column, const tr_run *run)
{
    tr_column_add_by_rank(column);
    tr_merger *m = group_threads(column, run);
    m->shares_time = tr_column_shares_time(column, run);
    if (m->shares_time) {
        m->row_kinds = find_waits(run->tree);
        m->lead_times = g_new0(double, run->tree->count);
        m->worker_times = g_new0(double, run->tree->count);
        m->is_parallel = run->code ? find_rows_with_zeros(column, run->tree->count) : NULL;
    }
    return m;
}

void tr_merger_free(tr_merger *m)
{
    g_free(m->rank_of);
    g_free(m->works);
    g_free(m->times);
    g_free(m->behind);
    g_free(m->given);
    g_array_unref(m->sorted);
    g_free(m->ranks);
    g_free(m->row_kinds);
    g_free(m->lead_times);
    g_free(m->worker_times);
    g_free(m->is_parallel);
    g_free(m->merged);
    g_free(m);
}

static rank *rank_at(const tr_merger *m, uint32_t location)
{
    return &m->ranks[m->rank_of[location]];
}

/* Such a root's own time was not measured on any thread. It is what the lead's regions leave. */
static bool is_process(const tr_merger *m, tr_node row)
{
    return row == 0 && m->run->root_is_process;
}

bool tr_merger_counts_row(const tr_merger *m, tr_node row)
{
    return m->column->metric.kind == TR_KIND_EXCLUSIVE || m->run->tree->parent[row] == TR_NO_NODE ||
           m->row_kinds[row] == WAIT;
}

static void count(tr_merger *m, const tr_samples *values, bool in_total, bool waits)
{
    for (uint32_t i = 0; i < values->count; i++) {
        const tr_sample *s = &values->at[i];
        m->times[s->location].total += in_total ? s->value : 0;
        m->times[s->location].waiting += waits ? s->value : 0;
    }
}

void tr_merger_count(tr_merger *m, tr_node row, const tr_samples *values)
{
    count(m, values,
          m->column->metric.kind == TR_KIND_EXCLUSIVE || m->run->tree->parent[row] == TR_NO_NODE,
          m->row_kinds[row] != NO_WAIT);
}

/* The main thread is no helper, so the time for which it waits for the others counts. */
static void excuse_main_threads(tr_merger *m)
{
    for (uint32_t i = 0; i < m->run->locations->len; i++) {
        uint32_t *main = &rank_at(m, i)->lead;
        if (m->works[i] && (*main == UINT32_MAX ||
                            location_at(m->run, i)->thread < location_at(m->run, *main)->thread))
            *main = i;
    }
    for (const rank *r = m->ranks; r < m->ranks + m->rank_count; r++)
        if (r->lead != UINT32_MAX)
            m->times[r->lead].waiting = 0;
}

void tr_merger_find_leads(tr_merger *m)
{
    uint32_t locations = m->run->locations->len;
    excuse_main_threads(m);
    for (uint32_t i = 0; i < locations; i++)
        if (m->works[i])
            rank_at(m, i)->busiest =
                fmax(rank_at(m, i)->busiest, m->times[i].total - m->times[i].waiting);
    bool *working = g_new(bool, locations);
    for (uint32_t i = 0; i < locations; i++) {
        const thread_time *t = &m->times[i];
        rank *r = rank_at(m, i);
        working[i] =
            m->works[i] && (r->busiest == 0 || t->total - t->waiting >= IDLE_SHARE * r->busiest);
        m->works[i] = working[i];
        r->workers += working[i];
        if (working[i] && t->total > m->times[r->lead].total)
            r->lead = i;
    }
    m->column->by_rank->works = working;
}

static int by_rank(const void *left, const void *right, void *rank_of)
{
    uint32_t a = ((uint32_t *)rank_of)[((const tr_sample *)left)->location],
             b = ((uint32_t *)rank_of)[((const tr_sample *)right)->location];
    return (a > b) - (a < b);
}

/* Walks through a row's samples, one rank at a time. */
typedef struct {
    const tr_sample *first, *end; /* of the rank at hand */
    uint32_t rank;
    double lead_value; /* 0 or more */
    const tr_sample *row_end;
} team;

static team start_teams(tr_merger *m, const tr_samples *values)
{
    const tr_sample *all = values->at;
    uint32_t in_order = 0;
    for (uint32_t last = 0; in_order < values->count && m->rank_of[all[in_order].location] >= last;)
        last = m->rank_of[all[in_order++].location];
    if (in_order < values->count) {
        g_array_append_vals(g_array_set_size(m->sorted, 0), all, values->count);
        g_array_sort_with_data(m->sorted, by_rank, m->rank_of);
        all = (const tr_sample *)(void *)m->sorted->data;
    }
    return (team){.end = all, .row_end = values->count > 0 ? all + values->count : all};
}

static inline bool next_team(const tr_merger *m, team *t)
{
    if (t->end == t->row_end)
        return false;
    t->first = t->end;
    t->rank = m->rank_of[t->first->location];
    t->lead_value = 0;
    uint32_t lead = m->ranks[t->rank].lead;
    for (; t->end < t->row_end && m->rank_of[t->end->location] == t->rank; t->end++)
        t->lead_value = t->end->location == lead ? t->end->value : t->lead_value;
    t->lead_value = t->lead_value > 0 ? t->lead_value : 0;
    return true;
}

static inline bool has_entered(const team *t, double value)
{
    return value > ABSENT_SHARE * t->lead_value;
}

/* What a row counts as for the threads that did not enter it. */
static region_kind kind_if_absent(const tr_merger *m, tr_node row)
{
    return m->is_parallel && m->is_parallel[row] ? PARALLEL : SERIAL;
}

/* A sampled time is a microsecond or more; what is less comes from a subtraction. */
static bool has_workers(const tr_merger *m, const tr_samples *exclusive)
{
    for (uint32_t i = 0; i < exclusive->count; i++) {
        const tr_sample *s = &exclusive->at[i];
        if (s->location != rank_at(m, s->location)->lead && s->value > 1e-7)
            return true;
    }
    return false;
}

static double mean_of_workers(const tr_merger *m, const team *t)
{
    const rank *r = &m->ranks[t->rank];
    double mean = 0;
    for (const tr_sample *s = t->first; s < t->end; s++)
        if (s->location != r->lead && m->works[s->location])
            mean += tr_or_zero(s->value) / r->workers;
    return mean;
}

void tr_merger_compare(tr_merger *m, tr_node row, const tr_samples *exclusive)
{
    if (is_process(m, row))
        return;
    if (m->run->code)
        m->is_parallel[row] |= has_workers(m, exclusive);
    region_kind absent = kind_if_absent(m, row);
    for (team t = start_teams(m, exclusive); next_team(m, &t);) {
        if (t.lead_value == 0) {
            m->worker_times[row] += mean_of_workers(m, &t);
            continue;
        }
        m->ranks[t.rank].lead_time.in[absent] += t.lead_value;
        m->lead_times[row] += t.lead_value;
        for (const tr_sample *s = t.first; s < t.end; s++) {
            if (!has_entered(&t, s->value))
                continue;
            m->behind[s->location].in[absent] -= t.lead_value;
            m->behind[s->location].in[PARALLEL] += t.lead_value - MIN(s->value, t.lead_value);
        }
    }
}

/* Many profilers start a worker's call paths at a root of their own. Only the names then show that
 * it runs what the lead does. False if there is no such name. */
static bool find_parallel_rows(tr_merger *m)
{
    const tr_tree *tree = m->run->tree;
    g_autoptr(GHashTable) sums = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < tree->count; row++) {
        double *sum = g_hash_table_lookup(sums, tree->name[row]);
        if (sum)
            *sum += m->worker_times[row];
        else if (m->worker_times[row] > 0)
            g_hash_table_insert(sums, (char *)tree->name[row], &m->worker_times[row]);
    }
    bool any = false;
    m->is_parallel = g_new(bool, tree->count);
    for (size_t row = 0; row < tree->count; row++) {
        const double *sum = g_hash_table_lookup(sums, tree->name[row]);
        m->is_parallel[row] =
            sum && m->lead_times[row] > 0 && *sum > ABSENT_SHARE * m->lead_times[row];
        any |= m->is_parallel[row];
    }
    return any;
}

static double share_within(double part, double whole)
{
    return part <= 0 ? 0 : part < whole ? part / whole : 1;
}

bool tr_merger_share_out(tr_merger *m)
{
    bool starts_over = !m->is_parallel && find_parallel_rows(m);
    for (uint32_t i = 0; i < m->run->locations->len; i++) {
        rank *r = rank_at(m, i);
        if (starts_over) {
            m->behind[i] = r->lead_time = (surplus){0};
        } else if (m->works[i]) {
            double unmeasured = m->times[r->lead].total - m->times[i].total;
            double serial = fmax(r->lead_time.in[SERIAL] + m->behind[i].in[SERIAL], 0),
                   parallel = r->lead_time.in[PARALLEL] + m->behind[i].in[PARALLEL];
            r->given.in[SERIAL] += m->given[i].in[SERIAL] = share_within(unmeasured, serial);
            r->given.in[PARALLEL] += m->given[i].in[PARALLEL] =
                share_within(unmeasured - serial, parallel);
        }
    }
    return !starts_over;
}

static void add_device_time(const tr_merger *m, tr_node row, double value)
{
    tr_by_rank *by_rank = m->column->by_rank;
    if (!by_rank->on_device)
        by_rank->on_device = g_new0(double, m->run->tree->count);
    by_rank->on_device[row] += value / m->rank_count;
}

/* A rank's time in a region; NaN if it has none. The lead adds what all the others would be given
 * if they were absent, and one that is there takes that back. */
static double shared_time(const tr_merger *m, tr_node row, const team *t)
{
    const rank *r = &m->ranks[t->rank];
    region_kind absent = kind_if_absent(m, row);
    double sum = t->lead_value * r->given.in[absent], on_device = 0;
    bool is_present = false;
    for (const tr_sample *s = t->first; s < t->end; s++) {
        if (isnan(s->value))
            continue;
        is_present = true;
        const surplus *given = &m->given[s->location]; /* which is nothing for the lead */
        if (!m->works[s->location])
            on_device += location_at(m->run, s->location)->is_device ? s->value : 0;
        else if (has_entered(t, s->value))
            sum += s->value + given->in[PARALLEL] * (t->lead_value - MIN(s->value, t->lead_value)) -
                   t->lead_value * given->in[absent];
        else
            sum += s->value;
    }
    if (on_device != 0)
        add_device_time(m, row, on_device);
    return is_present ? sum / MAX(r->workers, 1) + on_device : NAN;
}

static double process_time(const tr_merger *m, const team *t)
{
    double time = NAN;
    for (const tr_sample *s = t->first; s < t->end; s++)
        if (!isnan(s->value))
            time = tr_or_zero(time) + (s->location == m->ranks[t->rank].lead ? s->value : 0);
    return time;
}

static double combined_value(const tr_metric *metric, const team *t)
{
    bool averages = metric->combine == TR_COMBINE_MEAN || metric->combine == TR_COMBINE_NONE;
    tr_combine combine = averages ? TR_COMBINE_SUM : metric->combine;
    if (metric->is_time && metric->combine == TR_COMBINE_SUM)
        combine = TR_COMBINE_MAX; /* such times overlap, so there is no whole to share */
    double value = NAN, present = 0;
    for (const tr_sample *s = t->first; s < t->end; s++) {
        if (!isnan(s->value)) {
            value = tr_combine_values(combine, value, s->value);
            present++;
        }
    }
    return averages ? value / present : value;
}

tr_samples tr_merger_merge(tr_merger *m, tr_node row, const tr_samples *values)
{
    tr_samples merged = {.at = m->merged};
    for (team t = start_teams(m, values); next_team(m, &t);) {
        double value = !m->shares_time      ? combined_value(&m->column->metric, &t)
                       : is_process(m, row) ? process_time(m, &t)
                                            : shared_time(m, row, &t);
        if (!isnan(value))
            merged.at[merged.count++] = (tr_sample){value, t.rank};
    }
    return merged;
}

tr_thread_spread tr_merger_spread(tr_merger *m, const tr_samples *values)
{
    tr_thread_spread spread = {-INFINITY, -INFINITY};
    bool several = false;
    for (team t = start_teams(m, values); next_team(m, &t);) {
        double sum = 0;
        unsigned present = 0;
        for (const tr_sample *s = t.first; s < t.end; s++) {
            if (!(fabs(s->value) > 0) || !m->works[s->location])
                continue;
            sum += s->value;
            present++;
            spread.slowest = MAX(spread.slowest, s->value);
        }
        spread.mean = present > 0 ? MAX(spread.mean, sum / present) : spread.mean;
        several |= present > 1;
    }
    return several ? spread : (tr_thread_spread){NAN, NAN};
}

tr_thread_spread *tr_thread_spreads(const tr_column *column, const tr_run *run,
                                    const tr_samples *lists)
{
    g_autoptr(tr_merger) m = group_threads(column, run);
    tr_thread_spread *spreads = g_new(tr_thread_spread, run->rows + 1);
    for (size_t row = 0; row < run->rows; row++)
        spreads[row] = is_process(m, (tr_node)row) ? (tr_thread_spread){NAN, NAN}
                                                   : tr_merger_spread(m, &lists[row]);
    return spreads;
}

static void merge_rows(tr_merger *m, const tr_samples *lists, tr_column *to)
{
    for (tr_node row = 0; row < m->run->rows; row++) {
        tr_samples merged = tr_merger_merge(m, row, &lists[row]);
        for (const tr_sample *s = merged.at; s < merged.at + merged.count; s++)
            tr_column_add(to, row, m->ranks[s->location].first, s->value);
    }
}

static void share_time(tr_merger *m, const tr_samples *exclusive, tr_column *to)
{
    for (tr_node row = 0; row < m->run->rows; row++)
        count(m, &exclusive[row], !is_process(m, row), m->row_kinds[row] != NO_WAIT);
    tr_merger_find_leads(m);
    do {
        for (tr_node row = 0; row < m->run->rows; row++)
            tr_merger_compare(m, row, &exclusive[row]);
    } while (!tr_merger_share_out(m));
    merge_rows(m, exclusive, to);
}

static void share_inclusive_time(tr_merger *m, const tr_samples *stored, tr_column *to)
{
    const tr_run *run = m->run;
    uint32_t locations = run->locations->len;
    tr_samples *exclusive =
        tr_samples_derive(stored, TR_VIEW_EXCLUSIVE, run->parent, run->rows, locations);
    tr_column *shared = tr_column_new(&to->metric);
    shared->value.located = g_new0(tr_samples, shared->capacity = run->rows);
    share_time(m, exclusive, shared);
    tr_samples_free(exclusive, run->rows);
    tr_samples *inclusive = tr_samples_derive(shared->value.located, TR_VIEW_INCLUSIVE, run->parent,
                                              run->rows, locations);
    for (tr_node row = 0; row < run->rows; row++)
        for (uint32_t i = 0; stored[row].count > 0 && i < inclusive[row].count; i++)
            tr_column_add(to, row, inclusive[row].at[i].location, inclusive[row].at[i].value);
    tr_samples_free(inclusive, run->rows);
    tr_column_free(shared);
}

void tr_column_merge_threads(tr_column *column, const tr_run *run)
{
    g_autoptr(tr_merger) m = tr_merger_new(column, run);
    tr_column *to = column->by_rank->column;
    if (!m->shares_time)
        merge_rows(m, column->value.located, to);
    else if (column->metric.kind == TR_KIND_EXCLUSIVE)
        share_time(m, column->value.located, to);
    else
        share_inclusive_time(m, column->value.located, to);
}
