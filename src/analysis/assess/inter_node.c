/* Scaling over nodes. Nodes are added at one size; whenever the efficiency falls to the amber
 * threshold, the problem is enlarged and that count of nodes repeated. The efficiencies after those
 * increases give the rating. With a cost of size^g, E(p) = (p1 t1 / n1^g) / (p t / n^g). */
#include "analysis/assess/verdict.h"

static const tr_topic TOPIC = TR_TOPIC_INTER_NODE;

#define SWEEP "treering assess --slurm --nodes 1,2,4,8 --size 100,200,400 -- PROGRAM {size}"

typedef struct {
    double increases, green, amber;
    const tr_sweep_point *stalled; /* where the rule asks for an increase that was not made */
    const tr_sweep_point *widest;
} walk;

static double efficiency_of(const tr_evidence *e, const tr_timing *first, const tr_timing *run)
{
    double growth = isnan(run->size + first->size) ? 1 : run->size / first->size;
    return first->nodes * first->seconds * pow(growth, e->inter.cost_exponent) /
           (run->nodes * run->seconds);
}

bool tr_needs_larger_problem(const tr_evidence *e, const tr_timing *first, const tr_timing *run)
{
    return tr_reaches(e->amber, efficiency_of(e, first, run));
}

/* The runs may be a whole grid of sizes and nodes, so the rule's own path is followed through it.
 */
static walk follow_rule(const tr_evidence *e, tr_verdict *v)
{
    tr_sweep_point *first = (tr_sweep_point *)(void *)v->points->data;
    const tr_sweep_point *at = first;
    walk w = {.widest = first};
    for (tr_sweep_point *p = first; p < first + v->points->len; p++) {
        p->efficiency = efficiency_of(e, &first->run, &p->run);
        bool is_larger = p->run.size > at->run.size;
        if (p != first && (w.stalled ? !is_larger || p->run.nodes < at->run.nodes
                                     : p->run.nodes <= at->run.nodes))
            continue;
        if (is_larger) {
            p->follows_increase = true;
            w.increases++;
            w.green += tr_reaches(p->efficiency, e->green);
            w.amber += tr_reaches(p->efficiency, e->amber) && !tr_reaches(p->efficiency, e->green);
        }
        w.widest = at = p;
        w.stalled = tr_needs_larger_problem(e, &first->run, &p->run) ? p : NULL;
    }
    return w;
}

static double score_of(const walk *w)
{
    return w->increases > 0 ? w->green / w->increases : 1;
}

static tr_rating rating_of(const tr_evidence *e, const walk *w)
{
    double good = w->green + w->amber;
    return tr_reaches(score_of(w), e->green) && good == w->increases ? TR_GREEN
           : tr_reaches(good / w->increases, e->amber)               ? TR_AMBER
                                                                     : TR_RED;
}

static void rate(const tr_evidence *e, tr_verdict *v, const walk *w)
{
    const tr_timing *run = &w->widest->run;
    v->score = score_of(w);
    v->rating = rating_of(e, w);
    v->finding =
        w->increases == 0
            ? g_strdup_printf(
                  "The problem never had to be enlarged; the efficiency is %s on %.0f nodes.",
                  tr_quantity_text(w->widest->efficiency, "%").text, run->nodes)
            : g_strdup_printf("%.0f of %.0f increases of the size brought the efficiency back to "
                              "%g%%, and %.0f more to %g%%.",
                              w->green, w->increases, 100 * e->green, w->amber, 100 * e->amber);
    if (w->stalled && !w->stalled->follows_increase)
        tr_note(v->warnings,
                "the efficiency is %s on %.0f nodes, and no larger problem was tried there",
                tr_quantity_text(w->stalled->efficiency, "%").text, w->stalled->run.nodes);
    if (w->increases > 0 && w->widest->efficiency > 1.2)
        tr_note(v->warnings,
                "an efficiency of %s suggests that the work grows more slowly than the size to "
                "the power %g; --cost-exponent sets that",
                tr_quantity_text(w->widest->efficiency, "%").text, e->inter.cost_exponent);
    bool is_uneven = run->load_balance < run->communication;
    tr_advise(v, e, TOPIC,
              is_uneven ? "More is lost to uneven work than to communication. Find the regions in "
                          "which the ranks differ."
                        : "Find the MPI calls and regions whose time grows with the nodes.",
              !e->of[TOPIC].records ? SWEEP
              : is_uneven           ? "treering imbalance RECORDS"
              : w->increases > 0    ? "treering scaling RECORDS -x nodes --group-by size"
                                    : "treering scaling RECORDS -x nodes --scaling strong");
}

static bool is_one_sweep(const tr_verdict *v)
{
    const tr_sweep_point *points = (tr_sweep_point *)(void *)v->points->data;
    for (size_t i = 1; i < v->points->len; i++)
        if (isnan(points[i].run.size) != isnan(points[0].run.size) ||
            (points[i].run.nodes == points[i - 1].run.nodes &&
             !(points[i].run.size > points[i - 1].run.size)))
            return false;
    return true;
}

void tr_judge_inter_node(const tr_evidence *e, tr_verdict *v)
{
    static const tr_sweep_point NONE = {{NAN, NAN, NAN, NAN, NAN, NAN}, NAN, NAN};
    tr_gather_points(v, e->inter.timings);
    bool is_mixed = !is_one_sweep(v);
    walk w =
        v->points->len > 1 && !is_mixed ? follow_rule(e, v) : (walk){NAN, NAN, NAN, NULL, &NONE};
    const tr_timing *run = &w.widest->run,
                    *first =
                        v->points->len > 0 ? &g_array_index(v->points, tr_sweep_point, 0).run : run;
    const tr_fact facts[] = {
        {"nodes", "Most nodes", "", run->nodes},
        {"efficiency", "Efficiency there", "%", w.widest->efficiency},
        {"load_balance", "Load balance there (POP)", "%", run->load_balance},
        {"communication", "Communication efficiency (POP)", "%", run->communication},
        {"parallel", "Parallel efficiency (POP)", "%", run->load_balance * run->communication},
        {"increases", "Increases of the size", "", w.increases},
        {"cost_exponent", "Cost, as a power of the size", "",
         w.increases > 0 ? e->inter.cost_exponent : NAN},
        {"n80", "Followed by a green efficiency", "", w.green},
        {"n60", "Followed by an amber one", "", w.amber},
    };
    tr_add_facts(v, facts, G_N_ELEMENTS(facts));
    if (is_mixed) {
        v->finding = g_strdup(
            "The runs on one number of nodes differ in their cores, or only some have a size.");
        tr_advise(v, e, TOPIC, "Keep the runs on full nodes, each with its size.", SWEEP);
    } else if (!(run->nodes > first->nodes)) {
        v->finding = tr_explain_missing(e, TOPIC, "There is no sweep over nodes");
        tr_advise(
            v, e, TOPIC,
            "Run one through Slurm or a --launcher, or give a table of nodes, sizes and times "
            "with --timings.",
            SWEEP);
    } else if (w.stalled && rating_of(e, &w) == TR_GREEN) {
        v->finding = g_strdup_printf(
            "The efficiency falls to %s on %.0f nodes, and no larger problem was tried.",
            tr_quantity_text(w.stalled->efficiency, "%").text, w.stalled->run.nodes);
        tr_advise(v, e, TOPIC,
                  "The rating is about whether a larger problem brings it back. Repeat that run "
                  "with one.",
                  SWEEP);
    } else {
        if (first->nodes > 1)
            tr_note(v->warnings,
                    "the smallest run has %.0f nodes, and is taken to be 100%% efficient",
                    first->nodes);
        rate(e, v, &w);
    }
}
