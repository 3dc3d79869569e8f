#include "base/text.h"
#include "cli/benchmarks.h"
#include "cli/commands.h"
#include "measure/resume.h"
#include "measure/slurm.h"
#include "measure/sweep.h"
#include "measure/tracing.h"

enum { REPEAT, SCALING, SBATCH, TRACE_LIMIT, SETTINGS };

typedef struct {
    cli_measuring measuring;
    GPtrArray *settings[SETTINGS];
    const char *folder;
    bool trace, fresh, slurm, no_wait, dry_run;
} options;

static const tr_option own_options[] = {
    [REPEAT] = {"repeat", "N", "the measured runs of each case (default: 3)", 'r',
                TR_OWN(settings[REPEAT])},
    [SCALING] = {"scaling", "KIND", "record that the study is strong, weak, throughput or compare",
                 TR_OWN(settings[SCALING])},
    [SBATCH] = {"sbatch", "OPTION",
                "pass this on to sbatch: --sbatch=--partition=short; repeatable",
                TR_OWN(settings[SBATCH])},
    [TRACE_LIMIT] = {"trace-limit", "SIZE", "stop a run's trace at this size (default: 2G)",
                     TR_OWN(settings[TRACE_LIMIT])},
    [SETTINGS] = {"trace", NULL, "also record each run's events, as an OTF2 archive",
                  TR_OWN(trace)},
    {"output", "DIR", "keep the records here (default: runs)", 'o', TR_OWN(folder)},
    {"fresh", NULL, "measure anew, and set the old records aside", TR_OWN(fresh)},
    {"dry-run", NULL, "list the cases and their commands", TR_OWN(dry_run)},
    {"slurm", NULL, "submit a job for each case, and wait", TR_OWN(slurm)},
    {"no-wait", NULL, "leave the jobs in the queue; the same command collects them",
     TR_OWN(no_wait)},
    TR_FORMAT_OPTION,
    TR_QUIET_OPTION,
    {0},
};

static bool apply_options(const options *o, tr_benchmark *b, GError **error)
{
    for (size_t s = 0; s < SETTINGS; s++)
        for (size_t i = 0; i < o->settings[s]->len; i++)
            if (!tr_benchmark_set(b, own_options[s].name, o->settings[s]->pdata[i], error))
                return false;
    if (o->slurm)
        tr_slurm_default_launcher(b);
    if (o->trace && b->counts)
        return tr_fail(error, TR_ERROR_USAGE, "--count does not go with --trace");
    return !o->trace || tr_benchmark_set(b, "trace", "true", error);
}

/* Inside a job, only its own. */
static GPtrArray *choose_cases(const options *o, const GPtrArray *benchmarks, const char *in_job,
                               GError **error)
{
    for (size_t i = 0; i < benchmarks->len; i++)
        if (!apply_options(o, benchmarks->pdata[i], error))
            return NULL;
    GPtrArray *cases = cli_list_cases(&o->measuring, benchmarks, error);
    for (guint i = cases && in_job ? cases->len : 0; i-- > 0;)
        if (strcmp(in_job, ((const tr_case *)cases->pdata[i])->name) != 0)
            g_ptr_array_remove_index(cases, i);
    if (cases && cases->len == 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "this job's case, %s, is no longer in the campaign", in_job);
        g_clear_pointer(&cases, g_ptr_array_unref);
    }
    return cases;
}

static tr_table *list_cases(const GPtrArray *cases)
{
    static const tr_heading HEADINGS[] = {{"case", TR_CELL_TEXT}, {"command", TR_CELL_TEXT}};
    tr_table *table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    for (size_t i = 0; i < cases->len; i++) {
        const tr_case *c = cases->pdata[i];
        g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GString) line = g_string_new(NULL);
        tr_case_fill_words(c, c->benchmark->launcher, "OUTPUT", words, NULL);
        tr_case_fill_words(c, c->benchmark->command, "OUTPUT", words, NULL);
        for (size_t w = 0; w < words->len; w++) {
            g_autofree char *word = tr_text_shell_word(words->pdata[w]);
            g_string_append(g_string_append(line, w > 0 ? " " : ""), word);
        }
        tr_table_text(table, tr_table_keep(table, c->name));
        tr_table_text(table, tr_table_keep(table, line->str));
    }
    return table;
}

/* What a sweep has done, besides its records. */
typedef struct {
    size_t planned, lacking; /* runs */
    char *queued;            /* the jobs that are left in the queue, or NULL */
} summary;

/* A job's records have been checked when it was submitted. */
static bool prepare_folder(const options *o, tr_lab *lab, const GPtrArray *cases, bool is_job,
                           GError **error)
{
    if (is_job) {
        tr_enter_job(lab, cases->pdata[0]);
        return tr_claim_cases(lab, cases, TR_CLAIM_TO_RUN, error);
    }
    if (!tr_claim_cases(lab, cases, o->slurm ? TR_CLAIM_TO_SUBMIT : TR_CLAIM_ALL, error))
        return false;
    if (o->fresh)
        return (!o->slurm || tr_require_no_jobs(lab, cases, error)) &&
               tr_set_records_aside(lab, cases, o->measuring.only->len > 0, error);
    return tr_require_same_version(lab, cases, "--fresh measures anew and sets them aside", error);
}

static bool sweep(const tr_request *r, tr_lab *lab, const GPtrArray *cases, bool is_job,
                  summary *done, GError **error)
{
    const options *o = r->options;
    bool submits = o->slurm && !is_job;
    g_autoptr(tr_executor) executor =
        submits ? tr_slurm_executor_new(r->argv, !o->no_wait) : tr_local_executor_new();
    bool ok = prepare_folder(o, lab, cases, is_job, error) &&
              tr_run_sweep(lab, cases, cli_seed(&o->measuring), executor, &done->planned, error);
    done->queued = submits ? tr_slurm_describe_queue(executor) : NULL;
    return ok;
}

static void conclude(tr_analysis *a, const options *o, const tr_lab *lab, const summary *done)
{
    const char *again = o->fresh ? "the same command without --fresh" : "the same command";
    a->signal = tr_pause(0);
    a->gate_failed = done->lacking > 0 && !done->queued;
    if (done->queued)
        tr_note(lab->notes, "in the queue: %s; %s collects them", done->queued, again);
    if (a->signal)
        tr_note(lab->notes, "interrupted; the finished runs are kept, and %s goes on", again);
    else if (a->gate_failed)
        tr_note(lab->notes,
                "%zu run%s did not succeed; %s tries again, and the logs are below %s/.work%s",
                done->lacking, tr_plural(done->lacking), again, lab->given,
                o->slurm ? " and .jobs" : "");
    else if (done->planned == 0)
        tr_note(lab->notes, "ran nothing, since %s has every record already; --fresh measures anew",
                lab->given);
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    GPtrArray *command = r->inputs;
    g_autofree char *in_job = o->slurm ? g_strdup(tr_slurm_case()) : NULL;
    if (o->no_wait && !o->slurm)
        return tr_fail(error, TR_ERROR_USAGE, "--no-wait needs --slurm");
    g_ptr_array_add(command, NULL);
    const GPtrArray *benchmarks = tr_keep(
        a, cli_list_benchmarks(&o->measuring, (char **)command->pdata, error), g_ptr_array_unref);
    const GPtrArray *cases =
        benchmarks ? tr_keep(a, choose_cases(o, benchmarks, in_job, error), g_ptr_array_unref)
                   : NULL;
    if (!cases)
        return false;
    if (o->dry_run)
        return tr_keep_table(a, list_cases(cases));
    tr_hold_signals();
    g_autoptr(tr_lab) lab = tr_lab_new(o->folder ? o->folder : "runs", !o->slurm, r->notes);
    lab->is_quiet = r->output.quiet;
    summary done = {0};
    bool ok = sweep(r, lab, cases, in_job, &done, error) &&
              tr_keep_table(a, tr_sweep_table(lab, cases, &done.lacking, error));
    tr_note_traces(lab, cases);
    if (ok)
        conclude(a, o, lab, &done);
    else if (done.queued)
        g_prefix_error(error, "leaving %s in the queue: ", done.queued);
    g_free(done.queued);
    return ok;
}

const tr_op cli_run = {
    .name = "run",
    .operands = "-- COMMAND... | --campaign FILE",
    .summary = "Measure a program over a range of parameters, here or with Slurm.",
    .examples =
        "  treering run --param threads=1,2,4 --repeat 5 --sample -o runs -- ./app -t {threads}\n"
        "  treering run --param ranks=8,64,512 --derive 'size=100*ranks' --slurm -- ./app {size}\n"
        "  treering run --campaign nightly.campaign -o runs\n",
    .sections = {{"Benchmark", cli_benchmark_options, offsetof(options, measuring)},
                 {"Campaign", cli_campaign_options, offsetof(options, measuring)},
                 {"Runs", own_options}},
    .options_size = sizeof(options),
    .result_size = sizeof(tr_table_result),
    .run = run,
    .write = tr_write_table,
};
