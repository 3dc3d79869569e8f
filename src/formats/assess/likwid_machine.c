/* likwid-bench and likwid-topology, which both print lines of "Key: value". */
#include <math.h>

#include "formats/assess/tools.h"

typedef struct {
    char test[64];
    double threads, size_bytes;
} bench_run;

/* A triad on less than this runs in a cache, and says nothing of the memory. */
static const double MIN_MEMORY_BYTES = 256e6;

static bool add_ceiling(tr_hardware *into, const bench_run *run, bool is_bandwidth, double rate,
                        GError **error)
{
    const char *variant = strchr(run->test, '_');
    g_autofree char *cache = g_strdup_printf("%.0f kB", run->size_bytes / run->threads / 1000);
    const char *name = !is_bandwidth                         ? variant ? variant + 1 : TR_SCALAR
                       : run->size_bytes >= MIN_MEMORY_BYTES ? TR_MEMORY
                                                             : cache;
    if (!(rate > 0 && run->threads >= 1 && run->size_bytes > 0))
        return tr_fail(error, TR_ERROR_INPUT, "expected the threads, the size and a rate above 0");
    tr_hardware h = tr_hardware_unknown();
    tr_ceiling *c = tr_hardware_ceiling(&h, name, is_bandwidth);
    if (run->threads == 1) {
        c->one_core = rate;
        c->one_core_bytes = is_bandwidth ? run->size_bytes : NAN;
    } else if (run->threads == into->usable_cores || isnan(into->usable_cores)) {
        h.usable_cores = run->threads;
        c->all_cores = rate;
        c->all_cores_bytes = is_bandwidth ? run->size_bytes : NAN;
    } else {
        return tr_fail(error, TR_ERROR_INPUT,
                       "this test ran on %.0f threads, and others on %.0f; give those of one core "
                       "and of the whole node",
                       run->threads, into->usable_cores);
    }
    tr_hardware_merge(into, &h);
    return tr_hardware_find(into, name) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "more ceilings than the limit of %d; keep one size for each cache",
                   TR_MAX_CEILINGS);
}

/* A job's log may hold several runs. Peaks in single precision are left out. */
static bool read_bench(tr_evidence *e, tr_stream *in, GError **error)
{
    bench_run run = {"", NAN, NAN};
    size_t found = 0;
    for (tr_str line; tr_stream_line(in, &line);) {
        bool is_peak = g_str_has_prefix(run.test, "peakflops") && !strstr(run.test, "_sp"),
             is_triad = g_str_has_prefix(run.test, "triad") || g_str_has_prefix(run.test, "stream");
        if (tr_str_skip(&line, "Test: ")) {
            g_snprintf(run.test, sizeof run.test, "%.*s", TR_STR_ARG(tr_str_trim(line)));
        } else if (tr_str_holds(line, " threads") && tr_str_skip(&line, "Using ")) {
            run.threads = tr_leading_number(line);
        } else if (tr_str_skip(&line, "Size (Byte):")) {
            run.size_bytes = tr_leading_number(line);
        } else if ((is_peak || is_triad) && !tr_stream_line_is_open(in) &&
                   tr_str_skip(&line, is_peak ? "MFlops/s:" : "MByte/s:")) {
            if (!add_ceiling(&e->hardware, &run, is_triad, 1e6 * tr_leading_number(line), error))
                return tr_stream_blame(in, error);
            found++;
        }
    }
    return tr_stream_ok(in, error) &&
           (found > 0 || tr_fail_at(error, in,
                                    "no result of likwid-bench's peakflops in double precision, "
                                    "triad or stream"));
}

static bool sniff_bench(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_str_holds(head, "LIKWID MICRO BENCHMARK");
}

const tr_reader tr_reader_likwid_bench = {
    .holds = "the output of likwid-bench", .sniff = sniff_bench, .add_evidence = read_bench};

static double size_in_bytes(tr_str text)
{
    return tr_leading_number(text) * (tr_str_holds(text, "GB")   ? 1 << 30
                                      : tr_str_holds(text, "MB") ? 1 << 20
                                                                 : 1 << 10);
}

static bool read_topology(tr_evidence *e, tr_stream *in, GError **error)
{
    tr_hardware h = tr_hardware_unknown();
    double level = NAN, size_bytes = NAN;
    for (tr_str line; tr_stream_line(in, &line);) {
        if (tr_str_skip(&line, "CPU name:")) {
            g_autofree char *name = tr_str_dup(tr_str_trim(line));
            h.cpu = g_intern_string(name);
        } else if (tr_str_skip(&line, "Sockets:")) {
            h.packages = tr_leading_number(line);
        } else if (tr_str_skip(&line, "Cores per socket:")) {
            h.cores = h.packages * tr_leading_number(line);
        } else if (tr_str_skip(&line, "Level:")) {
            level = tr_leading_number(line);
        } else if (level >= 1 && level <= TR_CACHE_LEVELS && tr_str_skip(&line, "Size:")) {
            h.cache_bytes[(int)level - 1] = size_bytes = size_in_bytes(line);
        } else if (tr_str_skip(&line, "Cache groups:")) {
            h.all_caches_bytes = 0;
            for (size_t i = 0; i < line.size; i++)
                h.all_caches_bytes += line.at[i] == '(' ? size_bytes : 0;
        } else if (tr_str_skip(&line, "Total memory:")) {
            h.memory_bytes = fmax(h.memory_bytes, 0) + size_in_bytes(line);
        }
    }
    tr_hardware_merge(&e->hardware, &h);
    return tr_stream_ok(in, error) &&
           (h.cores >= 1 || tr_fail_at(error, in, "expected 'Sockets:' and 'Cores per socket:'"));
}

static bool sniff_topology(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_str_holds(head, "Hardware Thread Topology");
}

const tr_reader tr_reader_likwid_topology = {.holds = "the output of likwid-topology",
                                             .sniff = sniff_topology,
                                             .add_evidence = read_topology};
