/* The core's score: operations per second and core, over the scalar peak of one core. The peak is
 * scalar on purpose, so vectorised code may score above 1. */
#include "analysis/assess/roofline.h"
#include "analysis/assess/verdict.h"

/* One rate over all regions together, and the time and mean cores of the regions that have it. */
typedef struct {
    double seconds, cores, rate;
} total;

static total add_up(const GArray *work, size_t rate_offset)
{
    double seconds = 0, core_seconds = 0, count = 0;
    for (size_t i = 0; i < work->len; i++) {
        const tr_work *w = &g_array_index(work, tr_work, i);
        double rate = G_STRUCT_MEMBER(double, w, rate_offset);
        if (isnan(rate))
            continue;
        seconds += w->seconds;
        core_seconds += w->seconds * w->cores;
        count += w->seconds * rate;
    }
    return (total){seconds > 0 ? seconds : NAN, round(1e9 * core_seconds / seconds) / 1e9,
                   count / seconds};
}

/* The operations and the bytes may come from two runs. Their mean numbers of cores, which are
 * weighted by time, may then differ a little, but not by more than a tenth. */
static tr_work whole_run_work(const GArray *work, tr_notes *warnings)
{
    total flops = add_up(work, offsetof(tr_work, flops_per_s)),
          bytes = add_up(work, offsetof(tr_work, bytes_per_s)),
          timed = isnan(flops.seconds) ? bytes : flops;
    if (fabs(bytes.cores - flops.cores) > 0.1 * flops.cores) {
        tr_note(warnings,
                "the bytes are left out: they were counted on %g cores, and the operations on %g",
                bytes.cores, flops.cores);
        bytes.rate = NAN;
    }
    return (tr_work){TR_WHOLE_RUN_WORK, timed.seconds, timed.cores, flops.rate, bytes.rate};
}

static void explain_gap(const tr_evidence *e, tr_verdict *v, const tr_work *all)
{
    if (all->flops_per_s > 0) {
        v->finding = g_strdup("The scalar peak of a core is not known.");
        tr_advise(v, e, TR_TOPIC_CORE,
                  "Measure it on the node that the program ran on, and name that file among the "
                  "inputs; or give likwid-bench's output, or --core-gflops.",
                  "treering machine -o machine.json");
        return;
    }
    v->finding = all->flops_per_s == 0
                     ? g_strdup("The counts hold no floating-point operation of this precision.")
                     : tr_explain_missing(e, TR_TOPIC_CORE, "No operations were counted");
    tr_advise(v, e, TR_TOPIC_CORE,
              "Where there are counters, name the output of likwid-perfctr among the inputs (the "
              "group FLOPS_SP for single precision). Without them, give the run's operations with "
              "--flops, or call tr_region_count in the program.",
              all->flops_per_s == 0 ? "likwid-perfctr -f -C 0 -g FLOPS_SP PROGRAM > flops-sp.txt"
                                    : "likwid-perfctr -f -C 0 -g FLOPS_DP PROGRAM > flops.txt");
}

/* Samples show what kind of instructions run, but not how fast. So they give no score. */
static void describe_instructions(const tr_evidence *e, tr_verdict *v, bool is_rated)
{
    const double little_arithmetic = 0.05;
    double arithmetic = e->core.scalar_share + e->core.vector_share,
           vectorised = e->core.vector_share / arithmetic;
    if (isnan(arithmetic))
        return;
    const tr_fact facts[] = {
        {"scalar_share", "Scalar arithmetic in the hot loops", "%", e->core.scalar_share},
        {"vector_share", "Vector arithmetic in the hot loops", "%", e->core.vector_share},
        {"memory_share", "Memory access in the hot loops", "%", e->core.memory_share},
        {"vector_bits", "Bits in a vector", "", e->core.vector_bits},
    };
    tr_add_facts(v, facts, G_N_ELEMENTS(facts));
    g_autofree char *before = v->finding;
    g_autofree char *width = e->core.vector_bits > 0 && vectorised >= 0.01
                                 ? g_strdup_printf(", with %.0f bits", e->core.vector_bits)
                                 : g_strdup("");
    v->finding =
        arithmetic < little_arithmetic
            ? g_strdup_printf("%s The hot loops have little floating-point arithmetic.", before)
            : g_strdup_printf("%s Of the hot loops' arithmetic, %.0f%% is vectorised%s.", before,
                              100 * vectorised, width);
    if (!is_rated && arithmetic >= little_arithmetic && vectorised < 0.5)
        tr_advise(
            v, e, TR_TOPIC_CORE,
            "Most of the arithmetic is scalar. Look at the hottest loops, and at the compiler's "
            "report on why it does not vectorise them. For a score, give the run's operations "
            "with --flops, or name the output of likwid-perfctr among the inputs.",
            e->of[TR_TOPIC_INTRA_NODE].records ? "treering hotspots RECORDS" : TR_PROBE_COMMAND);
}

static void advise(const tr_evidence *e, tr_verdict *v, double bandwidth_share,
                   tr_placement placing)
{
    const char *advice =
        tr_reaches(bandwidth_share, e->amber)
            ? "The memory is the limit, so faster arithmetic will not help. Move fewer bytes: fuse "
              "loops, block for the cache, or use smaller types."
        : placing.roof && placing.roof->is_bandwidth
            ? "There are too few operations per byte to reach the peak, yet the bandwidth is not "
              "used up either. Look for strided or indirect access."
        : placing.roof ? "The memory is not the limit. Look for loops that are not vectorised, for "
                         "divisions and branches, and for chains of dependent operations."
                       : "Find out whether the memory is the limit: count the bytes too, with "
                         "likwid-perfctr's group MEM, --bytes or tr_region_count.";
    tr_advise(v, e, TR_TOPIC_CORE, advice,
              !placing.roof                  ? "likwid-perfctr -f -C 0 -g MEM PROGRAM > memory.txt"
              : e->of[TR_TOPIC_CORE].records ? "treering roofline RECORDS -o roofline.svg"
                                             : TR_PROBE_COMMAND);
}

void tr_judge_core(const tr_evidence *e, tr_verdict *v)
{
    const tr_hardware *h = &e->hardware;
    const tr_ceiling *memory = tr_hardware_find(h, TR_MEMORY);
    tr_work all = whole_run_work(e->core.work, v->warnings);
    double peak = tr_ceiling_on(h, tr_hardware_find(h, TR_SCALAR), 1),
           triad = tr_ceiling_on(h, memory, fmax(all.cores, 1)),
           per_core = all.flops_per_s / all.cores, bandwidth_share = all.bytes_per_s / triad,
           counted = all.seconds / e->core.run_seconds;
    const tr_fact facts[] = {
        {"flops", "Operations", "FLOP/s", all.flops_per_s},
        {"cores", "Cores", "", all.cores},
        {"flops_per_core", "Operations per core", "FLOP/s", per_core},
        {"peak_flops", "Scalar peak of a core", "FLOP/s", peak},
        {"bandwidth", "Memory traffic", "B/s", all.bytes_per_s},
        {"peak_bandwidth", "Triad's bandwidth", "B/s", triad},
        {"bandwidth_share", "Traffic against the triad", "%", bandwidth_share},
        {"intensity", "Intensity", "FLOP/B", all.flops_per_s / all.bytes_per_s},
        {"seconds", "Time that the counts cover", "s", all.seconds},
    };
    tr_add_facts(v, facts, G_N_ELEMENTS(facts));
    if (!(per_core > 0 && isfinite(per_core / peak))) {
        explain_gap(e, v, &all);
        describe_instructions(e, v, false);
        return;
    }
    tr_rate(v, e, per_core / peak);
    g_autofree char *traffic = isnan(bandwidth_share)
                                   ? NULL
                                   : g_strdup_printf(", and %s of the triad's bandwidth",
                                                     tr_quantity_text(bandwidth_share, "%").text);
    v->finding = g_strdup_printf("%s per core, which is %s of the scalar peak%s.",
                                 tr_quantity_text(per_core, "FLOP/s").text,
                                 tr_quantity_text(v->score, "%").text, traffic ? traffic : "");
    if (counted < 0.5)
        tr_note(v->warnings, "the counts cover only %s of the run",
                tr_quantity_text(counted, "%").text);
    if (memory && !isnan(bandwidth_share) && all.cores > 1 && isnan(memory->all_cores))
        tr_note(v->warnings,
                "the triad's bandwidth is one core's times the cores, which a node may not reach");
    if (h->busy > TR_BUSY_LIMIT)
        tr_note(v->warnings,
                "the ceilings were measured on a busy node, and may be too low; "
                "name the file of `treering machine --refresh -o machine.json` among the inputs");
    describe_instructions(e, v, true);
    advise(e, v, bandwidth_share, tr_place(&(tr_roofline){h}, &all));
}
