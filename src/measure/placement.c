#include "measure/placement.h"

#include <math.h>

#include "base/number.h"
#include "base/stream.h"
#include "base/text.h"

static const tr_rank_report *report_at(const GArray *reports, size_t i)
{
    return &g_array_index(reports, tr_rank_report, i);
}

static void clear_report(void *data)
{
    g_clear_pointer(&((tr_rank_report *)data)->cpus, g_array_unref);
}

static GArray *new_reports(void)
{
    GArray *reports = g_array_new(false, false, sizeof(tr_rank_report));
    g_array_set_clear_func(reports, clear_report);
    return reports;
}

/* `least` if the text is no number from there to `most`. */
static int int_of(tr_str text, int least, int most)
{
    double number = 0;
    return tr_parse_number(text, &number) && number >= least && number <= most ? (int)number
                                                                               : least;
}

static tr_rank_report parse_report(const char *host, tr_str rest)
{
    enum { PID, LAUNCHER, RANK, SIZE, HAS_PMI, THREADS, FIELDS };
    int f[FIELDS];
    for (size_t i = 0; i < FIELDS; i++)
        f[i] = int_of(tr_str_take_word(&rest), -1, G_MAXINT32 - 1);
    GArray *cpus = g_array_new(false, false, sizeof(tr_cpu));
    for (tr_str word; (word = tr_str_take_word(&rest)).size > 0;) {
        tr_cpu cpu = {int_of(tr_str_take_until(&word, ':'), 0, CPU_SETSIZE - 1)};
        cpu.core = int_of(word, 0, CPU_SETSIZE - 1);
        g_array_append_val(cpus, cpu);
    }
    return (tr_rank_report){
        g_intern_string(host),         f[PID],         f[RANK], f[SIZE], f[THREADS],
        (tr_rank_launcher)f[LAUNCHER], f[HAS_PMI] > 0, cpus};
}

static GArray *read_all(const char *folder)
{
    GArray *reports = new_reports();
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *host = NULL; dir && (host = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, host, NULL);
        g_autoptr(tr_stream) in = tr_stream_open(path, NULL, NULL);
        for (tr_str line; in && tr_stream_line(in, &line);) {
            tr_rank_report report = parse_report(host, line);
            g_array_append_val(reports, report);
        }
    }
    return reports;
}

/* A process that is no launcher's rank may be a script that goes on to start some. */
static int standing_of(const tr_rank_report *r)
{
    return r->launcher == TR_STARTED_BY_NOTHING_KNOWN ? -2 : r->size;
}

static int by_host_and_rank(const void *left, const void *right)
{
    const tr_rank_report *a = left, *b = right;
    return a->host != b->host ? tr_text_compare(a->host, b->host) : a->rank - b->rank;
}

static tr_rank_report report_of_direct_start(const tr_launch *launch)
{
    const char *threads = g_environ_getenv(launch->environment, "OMP_NUM_THREADS");
    tr_str list = tr_str_of(threads ? threads : "");
    GArray *cpus = g_array_new(false, false, sizeof(tr_cpu));
    return (tr_rank_report){.host = g_intern_string(g_get_host_name()),
                            .size = 1,
                            .threads = int_of(tr_str_take_until(&list, ','), -1, G_MAXINT32),
                            .cpus =
                                g_array_append_vals(cpus, launch->cpus.items, launch->cpus.count)};
}

GArray *tr_read_rank_reports(const tr_launch *launch)
{
    g_autoptr(GArray) all = read_all(launch->reports);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GArray *reports = new_reports();
    int standing = G_MININT;
    for (size_t i = 0; i < all->len; i++)
        standing = MAX(standing, standing_of(report_at(all, i)));
    for (size_t i = all->len; i-- > 0;) { /* a rank's last report counts */
        tr_rank_report *r = &g_array_index(all, tr_rank_report, i);
        if (standing_of(r) == standing &&
            g_hash_table_add(seen, r->rank >= 0 ? g_strdup_printf("%d", r->rank)
                                                : g_strdup_printf("%s %d", r->host, r->pid))) {
            g_array_append_val(reports, *r);
            r->cpus = NULL;
        }
    }
    if (reports->len == 0 && launch->is_direct) {
        tr_rank_report own = report_of_direct_start(launch);
        g_array_append_val(reports, own);
    }
    g_array_sort(reports, by_host_and_rank);
    return reports;
}

int tr_count_ranks(const GArray *reports)
{
    int ranks = (int)reports->len;
    for (size_t i = 0; i < reports->len; i++)
        ranks = MAX(ranks, MAX(report_at(reports, i)->size, report_at(reports, i)->rank + 1));
    return ranks;
}

/* The index after the last report from the same host. */
static size_t end_of_host(const GArray *reports, size_t first)
{
    size_t end = first;
    while (end < reports->len && report_at(reports, end)->host == report_at(reports, first)->host)
        end++;
    return end;
}

int tr_count_hosts(const GArray *reports)
{
    int hosts = 0;
    for (size_t first = 0; first < reports->len; first = end_of_host(reports, first))
        hosts++;
    return hosts;
}

/* Some threads, and the processors that they may run on. */
typedef struct {
    double threads;
    cpu_set_t cpus, cores;
} demand;

static void add_rank(demand *d, const tr_rank_report *r, int threads)
{
    d->threads += threads > 0 ? threads : MAX(r->threads, 1);
    for (size_t i = 0; i < r->cpus->len; i++) {
        CPU_SET(g_array_index(r->cpus, tr_cpu, i).number, &d->cpus);
        CPU_SET(g_array_index(r->cpus, tr_cpu, i).core, &d->cores);
    }
}

static bool lies_within(const demand *inner, const demand *outer)
{
    cpu_set_t both;
    CPU_AND(&both, &inner->cores, &outer->cores);
    return CPU_EQUAL(&both, &inner->cores);
}

static double crowding(const demand *d)
{
    return CPU_COUNT(&d->cores) > 0 ? d->threads / CPU_COUNT(&d->cores) : 0;
}

/* Bindings nest as cores, sockets and nodes do. So the most crowded place is either the whole host,
 * or one rank's cores with all the ranks that are confined to those. */
static demand most_crowded(const tr_rank_report *ranks, size_t count, int threads, demand whole)
{
    g_autofree demand *own = g_new0(demand, count);
    for (size_t i = 0; i < count; i++)
        add_rank(&own[i], &ranks[i], threads);
    demand worst = whole;
    for (size_t i = 0; i < count; i++) {
        demand place = own[i];
        for (size_t k = 0; k < count; k++)
            if (k != i && lies_within(&own[k], &own[i])) {
                place.threads += own[k].threads;
                CPU_OR(&place.cpus, &place.cpus, &own[k].cpus);
            }
        worst = crowding(&place) > crowding(&worst) ? place : worst;
    }
    return worst;
}

static demand demand_of_host(const GArray *reports, size_t first, int threads)
{
    demand whole = {0};
    for (size_t i = first, end = end_of_host(reports, first); i < end; i++)
        add_rank(&whole, report_at(reports, i), threads);
    return whole;
}

void tr_warn_of_shared_cores(const GArray *reports, int threads, double cpu_limit,
                             tr_notes *warnings)
{
    demand worst = {0};
    for (size_t first = 0, end = 0; first < reports->len; first = end) {
        end = end_of_host(reports, first);
        demand whole = demand_of_host(reports, first, threads);
        demand place = most_crowded(report_at(reports, first), end - first, threads, whole);
        worst = crowding(&place) > crowding(&worst) ? place : worst;
        if (whole.threads > cpu_limit && cpu_limit < CPU_COUNT(&whole.cpus) &&
            strcmp(report_at(reports, first)->host, g_get_host_name()) == 0)
            tr_note(warnings, "a cgroup gave %.0f thread%s the time of only %g CPU%s",
                    whole.threads, tr_plural((size_t)whole.threads), cpu_limit,
                    cpu_limit == 1 ? "" : "s");
    }
    int cores = CPU_COUNT(&worst.cores);
    if (crowding(&worst) > 1)
        tr_note(warnings,
                "%.0f threads shared %s%d core%s, so the times may be too long; check their number "
                "and their binding",
                worst.threads,
                worst.threads <= CPU_COUNT(&worst.cpus) ? "the hardware threads of " : "", cores,
                tr_plural(cores));
}

/* As the kernel writes them: "0-3,8". */
static char *list_cpus(const cpu_set_t *cpus)
{
    GString *text = g_string_new(NULL);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, cpus))
            continue;
        int first = cpu;
        while (cpu + 1 < CPU_SETSIZE && CPU_ISSET(cpu + 1, cpus))
            cpu++;
        g_string_append_printf(text, "%s%d", text->len > 0 ? "," : "", first);
        if (cpu > first)
            g_string_append_printf(text, "-%d", cpu);
    }
    return g_string_free(text, false);
}

void tr_describe_placement(const GArray *reports, tr_json_writer *w)
{
    tr_json_open(w, "placement", '[');
    for (size_t first = 0, end = 0; first < reports->len; first = end) {
        end = end_of_host(reports, first);
        demand whole = demand_of_host(reports, first, 0);
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_text(w, "host", report_at(reports, first)->host);
        tr_json_put_number(w, "cores", CPU_COUNT(&whole.cores));
        tr_json_open(w, "ranks", '[');
        for (size_t i = first; i < end; i++)
            tr_json_put_number(
                w, NULL,
                report_at(reports, i)->rank >= 0 ? (double)report_at(reports, i)->rank : NAN);
        tr_json_close(w, ']');
        tr_json_open(w, "cpus", '[');
        for (size_t i = first; i < end; i++) {
            demand own = {0};
            add_rank(&own, report_at(reports, i), 0);
            g_autofree char *cpus = list_cpus(&own.cpus);
            tr_json_put_text(w, NULL, cpus);
        }
        tr_json_close(w, ']');
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}
