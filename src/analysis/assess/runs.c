#include "analysis/assess/runs.h"

#include "analysis/assess/counts.h"
#include "analysis/runs/keys.h"
#include "analysis/runs/sweep.h"
#include "base/tally.h"
#include "base/text.h"
#include "data/profile/code.h"

/* A call may be of several kinds: MPI_File_write is MOVING, ANY_IO and ANY_MPI. */
enum { MOVING, ANY_IO, STARTING, ANY_MPI, KINDS };

/* Over the ranks. */
typedef struct {
    tr_tally of[KINDS];
    bool has_io, lacks_ranks;
} call_times;

static unsigned kinds_of(const char *name)
{
    static const char *const PATTERNS[KINDS] = {
        [MOVING] = "^(file (read|write|flush|wait)|MPI_File_(i?read.*|i?write.*|sync))$",
        [ANY_IO] = "^(file (read|write|flush|wait|open|close|remove|metadata)$|MPI_File_)",
        [STARTING] = "^MPI_(Init|Init_thread|Finalize|Session_init|Session_finalize)$",
        [ANY_MPI] = "^MPI_"};
    static GRegex *compiled[KINDS];
    bool is_call = g_str_has_prefix(name, "file ") || g_str_has_prefix(name, "MPI_");
    unsigned kinds = 0;
    for (size_t k = 0; is_call && k < KINDS; k++)
        kinds |= (unsigned)tr_text_matches(&compiled[k], PATTERNS[k], name) << k;
    return kinds;
}

/* A rank has the time of its slowest thread. */
static void fold_ranks(call_times *t, const tr_run *run, double (*seconds)[KINDS])
{
    size_t count = MAX(run->locations->len, 1);
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree bool *is_further = g_new0(bool, count);
    for (size_t i = 0; i < run->locations->len; i++) {
        int64_t *rank = &g_array_index(run->locations, tr_location, i).rank;
        double *first = g_hash_table_lookup(firsts, rank);
        is_further[i] = first;
        if (!first)
            g_hash_table_insert(firsts, rank, seconds[i]);
        for (size_t k = 0; first && k < KINDS; k++)
            first[k] = fmax(first[k], seconds[i][k]);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; !is_further[i] && k < KINDS; k++)
            tr_tally_add(&t->of[k], seconds[i][k]);
    /* A rank without a report has touched no file; but one of an MPI job would have had a report.
     */
    t->lacks_ranks = t->of[ANY_MPI].max > 0 && t->of[ANY_MPI].count < run->ranks;
    for (size_t k = 0; !t->lacks_ranks && k < KINDS; k++)
        while (t->of[k].count < run->ranks)
            tr_tally_add(&t->of[k], 0);
}

static call_times time_calls(const tr_study *study, const tr_run *run)
{
    enum { MAX_RANKS = 100 * 1000 * 1000 };
    call_times t = {0};
    tr_measure time = {0};
    bool is_ours = strcmp(run->format, "record") == 0 || strcmp(run->format, "probe") == 0;
    if (!is_ours || run->reduced || run->ranks > MAX_RANKS ||
        !tr_measure_find(&time, study, NULL, NULL))
        return t;
    time.view = TR_VIEW_INCLUSIVE;
    tr_samples *lists = tr_measure_samples(&time, run);
    g_autofree double(*seconds)[KINDS] = g_malloc0_n(run->locations->len + 1, sizeof *seconds);
    g_autofree bool *is_in_call = g_new0(bool, run->rows + 1);
    for (size_t row = 0; row < run->rows; row++) {
        bool is_inner = run->parent[row] != TR_NO_NODE && is_in_call[run->parent[row]];
        unsigned kinds = is_inner ? 0 : kinds_of(study->tree->name[run->node[row]]);
        is_in_call[row] = is_inner || kinds != 0;
        for (size_t i = 0; kinds != 0 && i < lists[row].count; i++) {
            double *own = seconds[MIN(lists[row].at[i].location, run->locations->len)];
            for (size_t k = 0; k < KINDS; k++)
                own[k] += kinds & 1U << k ? lists[row].at[i].value : 0;
            t.has_io |= (kinds & 1U << ANY_IO) != 0;
        }
    }
    tr_samples_free(lists, run->rows);
    fold_ranks(&t, run, seconds);
    return t;
}

/* Of a record; its root region is the whole run. */
static double result_of(const tr_study *study, const tr_run *run, const char *metric)
{
    tr_measure measure = {0};
    if (strcmp(run->format, "record") != 0 || !tr_measure_find(&measure, study, metric, NULL))
        return NAN;
    measure.reduce = TR_REDUCE_MAX;
    g_autofree double *values = tr_measure_rows(&measure, run);
    return values[0];
}

/* POP's useful time is that outside MPI, and its run lies between MPI_Init and MPI_Finalize. */
tr_timing tr_timing_of(const tr_study *study, const tr_run *run)
{
    tr_timing t = tr_timing_unknown();
    t.nodes = fmax(tr_run_number(run, "nodes"), 1);
    t.cores = tr_run_cores(run);
    t.size = tr_run_number(run, "size") > 0 ? tr_run_number(run, "size") : NAN;
    t.seconds = result_of(study, run, NULL);
    call_times calls = time_calls(study, run);
    double most_useful = t.seconds - calls.of[ANY_MPI].min;
    /* Where the probe has missed a rank's MPI_Init, it has missed other calls too. */
    bool is_whole = !calls.lacks_ranks && calls.of[STARTING].min > 0;
    if (is_whole && calls.of[ANY_MPI].mean > calls.of[STARTING].mean && most_useful > 0) {
        t.load_balance = (t.seconds - calls.of[ANY_MPI].mean) / most_useful;
        t.communication = fmin(most_useful / (t.seconds - calls.of[STARTING].min), 1);
    }
    return t;
}

/* The fastest run of those with the fewest cores, or with the most. */
static const tr_run *choose_run(const tr_study *study, bool most)
{
    const tr_run *best = tr_study_run(study, 0);
    double best_s = result_of(study, best, NULL);
    for (size_t i = 1; i < study->runs->len; i++) {
        const tr_run *run = tr_study_run(study, i);
        double more = tr_run_cores(run) - tr_run_cores(best), seconds = result_of(study, run, NULL);
        if (more == 0 ? seconds < best_s : most == (more > 0)) {
            best = run;
            best_s = seconds;
        }
    }
    return best;
}

static void credit(tr_evidence *e, tr_topic topic, const tr_run *run)
{
    tr_evidence_credit(e, topic, run->path);
    e->of[topic].records = tr_evidence_keep(e, run->path);
}

/* The cores that a lone process kept at work, on average. */
static double busy_cores(const tr_study *study, const tr_run *run)
{
    return run->ranks <= 1 && !g_str_has_prefix(tr_meta_text(tr_run_meta(run, "command")), "srun")
               ? result_of(study, run, "cpu_time") / result_of(study, run, NULL)
               : NAN;
}

bool tr_evidence_add_io(tr_evidence *e, const tr_study *study, bool is_probed)
{
    const tr_run *run = choose_run(study, true);
    if (tr_run_number(run, TR_UNMEASURED_KEY) > 0) {
        e->of[TR_TOPIC_IO].obstacle = TR_UNENTERED_OBSTACLE;
        return false;
    }
    call_times calls = time_calls(study, run);
    bool has_io = calls.has_io || (is_probed && calls.of[ANY_IO].count > 0);
    if (!has_io || e->of[TR_TOPIC_IO].source)
        return has_io;
    e->io.ranks = (double)calls.of[ANY_IO].count;
    e->io.seconds = result_of(study, run, NULL);
    e->io.mean_seconds = calls.of[MOVING].mean;
    e->io.metadata_seconds = fmax(calls.of[ANY_IO].mean - calls.of[MOVING].mean, 0);
    e->io.slowest_seconds = calls.of[ANY_IO].max;
    credit(e, TR_TOPIC_IO, run);
    double unexplained = 1 - busy_cores(study, run) - e->io.slowest_seconds / e->io.seconds;
    if (unexplained > 0.5)
        tr_note(e->of[TR_TOPIC_IO].warnings,
                "for %.0f%% of the run the program waits for something other than the calls that "
                "the probe sees: mapped files, a GPU, a core, or a timer",
                100 * unexplained);
    return true;
}

static bool add_counts(tr_evidence *e, const tr_study *study, GError **error)
{
    if (!tr_study_counts_flops(study) || e->core.work->len > 0)
        return true;
    const tr_run *run = choose_run(study, false);
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_ptr_array_add(runs, (tr_run *)run);
    e->core.run_seconds = result_of(study, run, NULL);
    credit(e, TR_TOPIC_CORE, run);
    return tr_count_work(e, study, runs, &(tr_counts_opts){0}, error);
}

static void add_instructions(tr_evidence *e, const tr_study *study)
{
    enum { MIN_SAMPLES = 20 };
    const tr_run *run = choose_run(study, false);
    if (!run->code || run->code->samples < MIN_SAMPLES || !isnan(e->core.scalar_share))
        return;
    tr_mix mix = tr_code_mix(run->code);
    if (!tr_mix_is_known(&mix, run->code->seconds))
        return;
    e->core.scalar_share = mix.seconds[TR_MIX_SCALAR] / mix.seconds[TR_MIX_DECODED];
    e->core.vector_share = tr_mix_vector(&mix) / mix.seconds[TR_MIX_DECODED];
    e->core.memory_share = mix.seconds[TR_MIX_MEMORY] / mix.seconds[TR_MIX_DECODED];
    e->core.vector_bits = tr_mix_bits(&mix);
}

static const char *const PLACES[] = {"nodes", "ranks", "threads", "size", "gpus", NULL};

/* Runs with the same nodes, cores and size must be repeats of one configuration. */
static bool check_is_one_experiment(const tr_study *study, tr_notes *warnings, GError **error)
{
    g_autoptr(GPtrArray) x_keys = g_ptr_array_new(), others = g_ptr_array_new();
    g_autoptr(GArray) varying = tr_varying_keys(study->runs);
    const tr_key *stray = NULL;
    for (size_t i = 0; i < varying->len; i++) {
        const tr_key *key = &g_array_index(varying, tr_key, i);
        if (g_strv_contains(PLACES, key->name))
            g_ptr_array_add(x_keys, (char *)key->name);
        else if (!tr_key_is_incidental(key, study->runs) && !g_str_has_prefix(key->name, "env.") &&
                 !g_str_has_prefix(key->name, "peak memory of "))
            g_ptr_array_add(others, (char *)(stray = key)->name);
    }
    if (x_keys->len == 0)
        return !stray ||
               tr_fail(error, TR_ERROR_USAGE,
                       "the runs differ in '%s'; choose those to assess with --where", stray->name);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(tr_sweep) sweep =
        tr_sweep_new(study->runs, &(tr_sweep_opts){x_keys, none, none}, NULL, error);
    g_autofree char *list = tr_text_list(others, 5);
    if (others->len > 0)
        tr_note(warnings, "the runs differ in %s too; the work is taken to depend on 'size' alone",
                list);
    return sweep;
}

static bool add_sweeps(tr_evidence *e, const tr_study *study, const char *source, GError **error)
{
    g_autoptr(GArray) timings = g_array_new(false, false, sizeof(tr_timing));
    for (size_t i = 0; i < study->runs->len; i++) {
        tr_timing t = tr_timing_of(study, tr_study_run(study, i));
        if (t.seconds > 0)
            g_array_append_val(timings, t);
    }
    guint before[] = {e->intra.timings->len, e->inter.timings->len};
    if (timings->len == 0)
        return true;
    if (!tr_evidence_add_timings(e, timings, source, error))
        return false;
    if (e->inter.timings->len > before[1])
        e->of[TR_TOPIC_INTER_NODE].records = tr_evidence_keep(e, source);
    if (e->intra.timings->len == before[0])
        return true;
    e->of[TR_TOPIC_INTRA_NODE].records = tr_evidence_keep(e, source);
    const tr_run *smallest = choose_run(study, false);
    const char *command = tr_meta_text(tr_run_meta(smallest, "command"));
    if (strcmp(tr_meta_text(tr_run_meta(smallest, "scaling")), "weak") == 0)
        return tr_fail(
            error, TR_ERROR_USAGE,
            "%s: these runs scale weakly, but the intra-node score is for strong scaling", source);
    const tr_run *widest = choose_run(study, true);
    if (tr_run_cores(widest) > 1 && busy_cores(study, widest) < 1.05)
        tr_note(e->of[TR_TOPIC_INTRA_NODE].warnings,
                "with %.0f threads the program keeps no more than one core busy; if it ignores "
                "OMP_NUM_THREADS, hand it {threads}",
                tr_run_cores(widest));
    if (!g_str_has_prefix(command, "srun")) /* its ranks are not our child processes */
        e->intra.memory_bytes =
            result_of(study, smallest, "peak_memory") * fmax((double)smallest->ranks, 1);
    return true;
}

/* Each size or number of ranks may have a build of its own. So it is enough if one record is of the
 * evidence's program, but records that have the same command need the same build. */
static bool admit_records(tr_evidence *e, const tr_study *study, const char *source, GError **error)
{
    g_autoptr(GHashTable) builds = g_hash_table_new(g_str_hash, g_str_equal);
    tr_program_id chosen = {0};
    for (size_t i = 0; i < study->runs->len; i++) {
        const tr_run *run = tr_study_run(study, i);
        const tr_meta *command = tr_run_meta(run, "command"),
                      *hash = tr_run_meta(run, "program_sha256");
        tr_program_id id = {.recorded = command ? command->text : NULL,
                            .sha256 = hash ? hash->text : NULL};
        const char *other = id.recorded ? g_hash_table_lookup(builds, id.recorded) : NULL;
        if (other && id.sha256 && strcmp(other, id.sha256) != 0)
            return tr_fail(error, TR_ERROR_USAGE,
                           "%s has runs of two builds of '%s'; choose one with --where", source,
                           id.recorded);
        if (id.recorded && id.sha256)
            g_hash_table_insert(builds, (char *)id.recorded, (char *)id.sha256);
        if (i == 0 || tr_evidence_is_of(e, id))
            chosen = id;
    }
    return tr_evidence_admit(e, chosen, source, error);
}

void tr_evidence_add_notes(tr_evidence *e, tr_topic topic, const tr_study *study)
{
    for (size_t i = 0; i < study->runs->len; i++) {
        const tr_notes *notes = tr_study_run(study, i)->notes;
        for (size_t k = 0; k < notes->len; k++)
            tr_note(e->of[topic].warnings, "%s", (char *)notes->pdata[k]);
    }
}

bool tr_evidence_add_runs(tr_evidence *e, const tr_study *study, const char *source, GError **error)
{
    bool has_records = strcmp(tr_study_run(study, 0)->format, "record") == 0;
    g_autoptr(tr_notes) warnings = tr_notes_new();
    guint before = e->inter.timings->len;
    if ((has_records && !admit_records(e, study, source, error)) ||
        !check_is_one_experiment(study, warnings, error) || !add_sweeps(e, study, source, error) ||
        !add_counts(e, study, error))
        return false;
    add_instructions(e, study);
    tr_topic topic = e->inter.timings->len > before ? TR_TOPIC_INTER_NODE : TR_TOPIC_INTRA_NODE;
    for (size_t i = 0; has_records && i < warnings->len; i++)
        tr_note(e->of[topic].warnings, "%s", (char *)warnings->pdata[i]);
    if (has_records)
        tr_evidence_add_notes(e, topic, study);
    return tr_evidence_add_io(e, study, false) || has_records || tr_study_counts_flops(study) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "%s is no record of `treering run`, and counts no operations; a table of times "
                   "goes after --timings",
                   source);
}
