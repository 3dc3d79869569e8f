#include "base/context.h"
#include "base/text.h"
#include "cli/benchmarks.h"
#include "cli/commands.h"
#include "measure/machine.h"
#include "measure/slurm.h"

enum { REPEAT, SCALING, SBATCH, SETTINGS };

typedef struct {
    cli_measuring measuring;
    GPtrArray *settings[SETTINGS];
    const char *folder;
    bool slurm, no_wait, dry_run;
} options;

static const tr_option own_options[] = {
    [REPEAT] = {"repeat", "N", "the measured runs of each case (default: 3)", 'r',
                TR_OWN(settings[REPEAT])},
    [SCALING] = {"scaling", "KIND", "record that the study is strong, weak, throughput or compare",
                 TR_OWN(settings[SCALING])},
    [SBATCH] = {"sbatch", "OPTION",
                "pass this on to sbatch: --sbatch=--partition=short; repeatable",
                TR_OWN(settings[SBATCH])},
    [SETTINGS] = {"output", "DIR", "keep the records here (default: runs)", 'o', TR_OWN(folder)},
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
    return true;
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

static void show_progress(const char *stage, size_t done, size_t all, const char *name)
{
    g_autofree char *text = name ? g_strdup_printf("%zu/%zu %.36s", done, all, name) : NULL;
    if (name)
        tr_progress(stage, (double)done / (double)all, text);
    else
        tr_progress_end();
}

static void show_runs(size_t done, size_t all, const tr_case *next)
{
    show_progress("runs", done, all, next ? next->name : NULL);
}

static void show_jobs(size_t done, size_t all, const tr_case *next)
{
    show_progress("jobs", done, all, next ? "" : NULL);
}

static bool run_as_jobs(const tr_request *r, tr_lab *lab, const GPtrArray *cases, size_t *queued,
                        GError **error)
{
    const options *o = r->options;
    g_autoptr(GPtrArray) jobs = tr_slurm_submit(lab, cases, r->argv, error);
    if (!jobs || (!o->no_wait && !tr_slurm_wait(jobs, show_jobs, cases->pdata[0], error)))
        return false;
    g_autofree char *list = tr_text_list(jobs, 8);
    *queued = jobs->len;
    if (jobs->len > 0)
        tr_note(lab->notes, "in the queue: job%s %s; the same command collects them",
                tr_plural(jobs->len), list);
    return true;
}

/* Looking takes a quarter of a second, which a short sweep is spared. */
static bool run_here(const options *o, tr_lab *lab, const GPtrArray *cases, GError **error)
{
    const double shortest_s = 2;
    g_autoptr(GTimer) clock = g_timer_new();
    if (!tr_run_sweep(lab, cases, cli_seed(&o->measuring), show_runs, error))
        return false;
    double busy = g_timer_elapsed(clock, NULL) >= shortest_s ? tr_machine_busy() : 0;
    if (busy > TR_BUSY_LIMIT)
        tr_note(lab->notes, "other work takes %.0f%% of the node, so the times may be too long",
                100 * busy);
    return true;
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
    const char *folder = o->folder ? o->folder : "runs";
    tr_hold_signals();
    g_autoptr(tr_lab) lab = tr_lab_new(folder, !o->slurm, r->notes);
    size_t queued = 0, lacking = 0;
    bool ok = o->slurm && !in_job ? run_as_jobs(r, lab, cases, &queued, error)
                                  : run_here(o, lab, cases, error);
    if (!ok || !tr_keep_table(a, tr_sweep_table(lab, cases, &lacking, error)))
        return false;
    a->signal = tr_pause(0);
    a->gate_failed = lacking > 0 && queued == 0;
    if (a->signal)
        tr_note(r->notes, "interrupted; the finished runs are kept, and the same command goes on");
    else if (a->gate_failed)
        tr_note(r->notes,
                "%zu run%s did not succeed; the same command tries again, and the logs are below "
                "%s/.work%s",
                lacking, tr_plural(lacking), folder, o->slurm ? " and .jobs" : "");
    return true;
}

const tr_op cli_run = {
    .name = "run",
    .operands = "-- COMMAND... | --campaign FILE",
    .summary = "Measure a program for every combination of parameters, here or through Slurm.",
    .examples =
        "  treering run --param threads=1,2,4 --repeat 5 --probe -o runs -- ./app -t {threads}\n"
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
