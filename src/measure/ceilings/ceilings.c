#include "measure/ceilings/ceilings.h"

#include <math.h>

#include "base/context.h"
#include "base/files.h"
#include "formats/assess/evidence.h"
#include "formats/assess/saved.h"
#include "measure/ceilings/team.h"
#include "measure/load.h"

typedef struct {
    const char *name;
    const tr_instruction_set *set;
    double bytes_per_core[2]; /* on one core and on all; 0 for a peak, NaN to leave it out */
} test;

/* Halfway between a cache and the one before it, on a logarithmic scale. */
static double within(double before_bytes, double own_bytes)
{
    return isnan(before_bytes)        ? own_bytes / 2
           : own_bytes > before_bytes ? 1024 * round(sqrt(before_bytes * own_bytes) / 1024)
                                      : NAN;
}

static GArray *list_tests(const tr_machine *machine, const tr_hardware *h)
{
    static const char *const LEVELS[TR_CACHE_LEVELS] = {"L1", "L2", "L3"};
    GArray *tests = g_array_new(false, false, sizeof(test));
    const tr_instruction_set *widest = TR_INSTRUCTION_SETS;
    for (const tr_instruction_set *set = TR_INSTRUCTION_SETS; set->name; set++)
        if (set->is_supported())
            g_array_append_vals(tests, &(test){set->name, widest = set}, 1);
    double before[2] = {NAN, NAN}; /* what one core has of the last level: alone, and among all */
    for (size_t level = 0; level < TR_CACHE_LEVELS; level++) {
        double own[2] = {h->cache_bytes[level],
                         tr_machine_reachable_cache(machine, level) / h->usable_cores};
        test t = {LEVELS[level], widest, {within(before[0], own[0]), within(before[1], own[1])}};
        if (t.bytes_per_core[0] > 0)
            g_array_append_val(tests, t);
        for (size_t i = 0; i < 2; i++)
            before[i] = fmax(before[i], own[i]);
    }
    /* A cache keeps a part even of what is several times its size. */
    const double least = 1 << 29, most = h->memory_bytes / 4;
    test memory = {TR_MEMORY,
                   widest,
                   {fmin(fmax(8 * before[0], least), most),
                    fmin(fmax(8 * before[1] * h->usable_cores, least), most) / h->usable_cores}};
    return g_array_append_val(tests, memory);
}

/* Memory is shared with whatever else the host runs, for longer than one measurement takes. */
static double run_test(const tr_machine *machine, const test *t, int cores, double bytes_per_core)
{
    enum { TRIES_OF_MEMORY = 3 };
    if (!(bytes_per_core > 0))
        return isnan(bytes_per_core) ? NAN : tr_measure_peak(machine, t->set, cores);
    double best = NAN;
    for (int tries = strcmp(t->name, TR_MEMORY) == 0 ? TRIES_OF_MEMORY : 1; tries > 0; tries--)
        best = fmax(best, tr_measure_triad(machine, t->set, cores, bytes_per_core));
    return best;
}

static void measure(const tr_machine *machine, tr_hardware *h, tr_ceilings_progress *progress)
{
    g_autoptr(GArray) tests = list_tests(machine, h);
    int cores = (int)h->usable_cores;
    for (size_t i = 0; i < tests->len && !tr_is_cancelled(); i++) {
        const test *t = &g_array_index(tests, test, i);
        progress((double)i / tests->len);
        double one = run_test(machine, t, 1, t->bytes_per_core[0]),
               all = cores > 1 ? run_test(machine, t, cores, t->bytes_per_core[1]) : one;
        if (isnan(one))
            continue;
        tr_ceiling *c = tr_hardware_ceiling(h, t->name, t->bytes_per_core[0] > 0);
        c->one_core = one;
        c->all_cores = all;
        c->one_core_bytes = c->is_bandwidth ? t->bytes_per_core[0] : NAN;
        c->all_cores_bytes = c->is_bandwidth ? t->bytes_per_core[1] * cores : NAN;
    }
    progress(1);
}

/* A home folder is shared by all of a cluster's nodes, and a job may get a part of one. */
static char *cache_path(const tr_hardware *h)
{
    g_autofree char *identity = g_strdup_printf(TR_VERSION "\n%s\n%s\n%.0f\n%.0f", h->host,
                                                h->cpu ? h->cpu : "", h->cores, h->usable_cores);
    return tr_cache_path_for("machine", identity);
}

static void keep(const tr_hardware *h, const char *path, tr_notes *notes)
{
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;
    tr_write_hardware(sink, h);
    g_mkdir_with_parents(folder, 0777);
    if (!tr_sink_commit(sink, path, &error))
        tr_note(notes, "the ceilings are not kept: %s", error->message);
}

tr_hardware tr_this_node(tr_ceilings_policy policy, tr_ceilings_progress *progress, tr_notes *notes)
{
    g_autoptr(tr_machine) machine = tr_machine_new();
    tr_hardware h = tr_machine_hardware(machine);
    g_autofree char *path = cache_path(&h);
    g_autoptr(tr_evidence) kept = tr_evidence_new();
    bool has_kept = policy != TR_CEILINGS_ANEW && tr_evidence_read(kept, path, NULL) &&
                    kept->hardware.count > 0,
         is_final =
             policy == TR_CEILINGS_IF_KEPT || (has_kept && !(kept->hardware.busy > TR_BUSY_LIMIT));
    double busy = is_final ? NAN : tr_machine_busy();
    if (is_final || (has_kept && busy > TR_BUSY_LIMIT)) {
        tr_hardware_complete(&h, &kept->hardware);
        return h;
    }
    measure(machine, &h, progress);
    h.busy = fmax(busy, tr_machine_busy());
    if (!tr_machine_has_hwloc())
        tr_note(notes,
                "this build has no hwloc, so it knows no caches, and its threads are not pinned");
    if (!tr_is_cancelled())
        keep(&h, path, notes);
    return h;
}
