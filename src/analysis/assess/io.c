/* The score for I/O: the share of a rank's run time that is not spent reading and writing. */
#include "analysis/assess/verdict.h"

static const tr_topic TOPIC = TR_TOPIC_IO;

static void advise(const tr_evidence *e, tr_verdict *v)
{
    double all_s = e->io.mean_seconds + tr_or_zero(e->io.metadata_seconds);
    bool is_uneven = e->io.ranks > 1 && e->io.slowest_seconds > 1.5 * all_s;
    tr_advise(v, e, TOPIC,
              is_uneven ? "Some ranks do most of the I/O. Spread it, or overlap it with the work."
              : e->io.metadata_seconds > e->io.mean_seconds
                  ? "Opening and closing files takes longer than moving data. Use fewer files."
                  : "Find who reads and writes, and how much with each call. Write less often, or "
                    "in larger pieces.",
              !e->of[TOPIC].records ? TR_PROBE_COMMAND
              : is_uneven           ? "treering imbalance RECORDS"
                          : "treering table RECORDS --filter 'name =~ \"^(file |MPI_File)\"'");
}

void tr_judge_io(const tr_evidence *e, tr_verdict *v)
{
    double seconds = e->io.seconds, slowest = e->io.slowest_seconds / seconds,
           share = isnan(e->io.mean_seconds) ? slowest : e->io.mean_seconds / seconds;
    const tr_fact facts[] = {
        {"ranks", "Ranks", "", e->io.ranks},
        {"seconds", "Run time", "s", seconds},
        {"mean_seconds", "Reading and writing, per rank", "s", e->io.mean_seconds},
        {"metadata_seconds", "Metadata, per rank", "s", e->io.metadata_seconds},
        {"slowest_seconds", "All I/O of the slowest rank", "s", e->io.slowest_seconds},
        {"slowest_share", "Its share of the run", "%", slowest},
        {"literal_score", "Score if all ranks and layers are added", "",
         1 - e->io.summed_seconds / seconds},
    };
    tr_add_facts(v, facts, G_N_ELEMENTS(facts));
    if (!isfinite(share)) {
        bool lacks_time = e->io.mean_seconds >= 0;
        v->finding = lacks_time ? g_strdup("The run time is not known.")
                                : tr_explain_missing(e, TOPIC, "No time in files was measured");
        tr_advise(v, e, TOPIC,
                  lacks_time ? "Give it with --run-time."
                             : "Run the program with the probe, or name the output of "
                               "`darshan-parser --total --perf` among the inputs.",
                  e->program.typed ? TR_PROBE_COMMAND : "treering assess -- PROGRAM");
        return;
    }
    tr_rate(v, e, fmax(1 - share, 0));
    g_autofree char *worst = e->io.ranks > 1 && slowest >= 0 && !isnan(e->io.mean_seconds)
                                 ? g_strdup_printf("; the slowest rank spends %s on I/O",
                                                   tr_quantity_text(slowest, "%").text)
                                 : NULL;
    v->finding = g_strdup_printf("Reading and writing take %s of the run%s.",
                                 tr_quantity_text(share, "%").text, worst ? worst : "");
    if (isnan(e->io.mean_seconds))
        tr_note(v->warnings, "the score is the slowest rank's, with its metadata; "
                             "`darshan-parser --total` gives the mean");
    else if (!tr_reaches(1 - slowest, v->rating == TR_GREEN ? e->green : e->amber) &&
             v->rating > TR_RED && slowest >= 0)
        tr_note(v->warnings, "by the slowest rank, with its metadata, the rating would be worse");
    if (share > 1)
        tr_note(v->warnings, "the I/O takes longer than the run, so threads must overlap it");
    advise(e, v);
}
