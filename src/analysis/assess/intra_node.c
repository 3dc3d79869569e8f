/* Strong scaling within a node. E(p) = t_serial / (p t(p)); p80 is the largest count of cores whose
 * efficiency reaches the green threshold, even after a dip, and p60 likewise for the amber one. */
#include "analysis/assess/verdict.h"

static const tr_topic TOPIC = TR_TOPIC_INTRA_NODE;

static tr_sweep_point *point(const tr_verdict *v, size_t index)
{
    return &g_array_index(v->points, tr_sweep_point, index);
}

static void keep_within_node(tr_verdict *v, double cores)
{
    guint count = 0;
    for (size_t i = 0; i < v->points->len; i++)
        if (!(point(v, i)->run.cores > cores))
            *point(v, count++) = *point(v, i);
    if (count < v->points->len)
        tr_note(v->warnings, "runs on more than the node's %.0f cores are left out", cores);
    g_array_set_size(v->points, count);
}

/* The points are in the order of their sizes. */
static bool is_one_size(const tr_verdict *v)
{
    return v->points->len == 0 ||
           tr_or_zero(point(v, 0)->run.size) == tr_or_zero(point(v, v->points->len - 1)->run.size);
}

/* Amdahl's law, solved for the serial share between the first point and the last. */
static double serial_share(const tr_timing *first, const tr_timing *last)
{
    double ratio = last->seconds / first->seconds, from = 1 / first->cores, to = 1 / last->cores;
    double share = (ratio * from - to) / (1 - to - ratio * (1 - from));
    return share >= 0 && share <= 1 ? share : NAN;
}

static void advise(const tr_evidence *e, tr_verdict *v, const tr_sweep_point *last)
{
    const tr_sweep_point *first = point(v, 0);
    const char *advice =
        first->efficiency < e->green
            ? "The parallel build is slow on few cores already. Compare it with the serial one, "
              "region by region."
        : last->run.load_balance < fmin(e->green, last->run.communication)
            ? "The ranks wait for the slowest. Find the regions whose work is spread unevenly."
        : last->run.communication < e->green
            ? "The ranks spend their time in MPI. Find the calls that grow with the cores."
            : "Find the regions that do not get faster with more cores: serial parts, uneven work, "
              "or loops that use up the memory's bandwidth.";
    tr_advise(v, e, TOPIC, advice,
              e->of[TOPIC].records ? "treering scaling RECORDS --scaling strong"
                                   : "treering assess -- PROGRAM");
}

static char *extent_text(double most, double cores)
{
    return most > 0 ? g_strdup_printf("up to %.0f of %.0f cores", most, cores)
                    : g_strdup("in no run");
}

static void rate(const tr_evidence *e, tr_verdict *v, double cores, double p80, double p60)
{
    const tr_sweep_point *last = point(v, v->points->len - 1);
    bool is_green = tr_reaches(p80 / cores, e->green), is_amber = tr_reaches(p60 / cores, e->amber);
    if (!is_green && !is_amber && p60 == last->run.cores) {
        v->finding = g_strdup_printf(
            "The sweep ends at %.0f of %.0f cores, where the efficiency is still %s.", p60, cores,
            tr_quantity_text(last->efficiency, "%").text);
        tr_advise(v, e, TOPIC, "Go on up to the whole node.", "treering assess -- PROGRAM");
        return;
    }
    if (!is_green && p80 == last->run.cores)
        tr_note(v->warnings, "the sweep ends at %.0f of %.0f cores; more could make it green", p80,
                cores);
    v->score = p80 / cores;
    v->rating = is_green ? TR_GREEN : is_amber ? TR_AMBER : TR_RED;
    g_autofree char *green = extent_text(p80, cores), *amber = extent_text(p60, cores);
    v->finding = g_strdup_printf("%g%% efficiency holds %s, and %g%% %s.", 100 * e->green, green,
                                 100 * e->amber, amber);
    advise(e, v, last);
}

void tr_judge_intra_node(const tr_evidence *e, tr_verdict *v)
{
    double cores = e->hardware.cores, serial_s = e->intra.serial_seconds, p80 = NAN, p60 = NAN;
    tr_gather_points(v, e->intra.timings);
    keep_within_node(v, cores);
    bool is_sweep = v->points->len > 1 && is_one_size(v);
    tr_timing first = is_sweep ? point(v, 0)->run : tr_timing_unknown(),
              last = is_sweep ? point(v, v->points->len - 1)->run : tr_timing_unknown();
    if (is_sweep && isnan(cores))
        tr_note(v->warnings,
                "the largest run is taken for the whole node; --node-cores says otherwise");
    if (isnan(serial_s) && first.cores > 1)
        tr_note(v->warnings,
                "the smallest run has %.0f cores, and is taken to be 100%% efficient; "
                "--serial-time gives the time on one",
                first.cores);
    cores = isnan(cores) ? last.cores : cores;
    serial_s = isnan(serial_s) ? first.cores * first.seconds : serial_s;
    for (size_t i = 0; is_sweep && i < v->points->len; i++) {
        tr_sweep_point *p = point(v, i);
        p->efficiency = serial_s / (p->run.cores * p->run.seconds);
        p80 = fmax(p80, tr_reaches(p->efficiency, e->green) ? p->run.cores : 0);
        p60 = fmax(p60, tr_reaches(p->efficiency, e->amber) ? p->run.cores : 0);
    }
    const tr_fact facts[] = {
        {"node_cores", "Cores of the node", "", cores},
        {"serial_seconds", "Serial time", "s", serial_s},
        {"p80", "Most cores with a green efficiency", "", p80},
        {"p60", "Most cores with an amber one", "", p60},
        {"c80", "Green share of the node", "%", p80 / cores},
        {"c60", "Amber share of the node", "%", p60 / cores},
        {"serial_share", "Serial share, by Amdahl's law", "%", serial_share(&first, &last)},
        {"memory_bytes", "Peak memory", "B", e->intra.memory_bytes},
    };
    tr_add_facts(v, facts, G_N_ELEMENTS(facts));
    if (is_sweep) {
        rate(e, v, cores, p80, p60);
        return;
    }
    v->finding =
        g_strdup(v->points->len > 1   ? "The runs differ in their size, or only some have one."
                 : v->points->len > 0 ? "There are runs on only one number of cores."
                                      : "There is no sweep over the cores of a node.");
    tr_advise(v, e, TOPIC,
              "Run a sweep at one size, or give a table of cores and times with --timings.",
              e->of[TOPIC].obstacle ? TR_PROBE_COMMAND : "treering assess -- PROGRAM");
}
