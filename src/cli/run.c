#include "base/text.h"
#include "cli/benchmarks.h"
#include "cli/commands.h"
#include "measure/machine.h"
#include "measure/slurm.h"

enum { REPEAT, SCALING, SBATCH, SETTINGS };

static struct {
    GPtrArray *settings[SETTINGS];
    const char *folder;
    bool slurm, no_wait, dry_run;
} given;

static const cli_option options[] = {
    [REPEAT] = {"repeat", "N", "the measured runs of each case (default: 3)", 'r',
                .list = &given.settings[REPEAT]},
    [SCALING] = {"scaling", "KIND", "record that the study is strong, weak, throughput or compare",
                 .list = &given.settings[SCALING]},
    [SBATCH] = {"sbatch", "OPTION",
                "pass this on to sbatch: --sbatch=--partition=short; repeatable",
                .list = &given.settings[SBATCH]},
    [SETTINGS] = {"output", "DIR", "keep the records here (default: runs)", 'o',
                  .text = &given.folder},
    {"dry-run", NULL, "list the cases and their commands", .flag = &given.dry_run},
    {"slurm", NULL, "submit a job for each case, and wait", .flag = &given.slurm},
    {"no-wait", NULL, "leave the jobs in the queue; the same command collects them",
     .flag = &given.no_wait},
    CLI_FORMAT_OPTION,
    CLI_QUIET_OPTION,
    {0},
};

static bool apply_options(tr_benchmark *b, GError **error)
{
    for (size_t s = 0; s < SETTINGS; s++)
        for (size_t i = 0; i < given.settings[s]->len; i++)
            if (!tr_benchmark_set(b, options[s].name, given.settings[s]->pdata[i], error))
                return false;
    if (given.slurm)
        tr_slurm_default_launcher(b);
    return true;
}

/* Inside a job, only its own. */
static GPtrArray *choose_cases(const GPtrArray *benchmarks, const char *in_job, GError **error)
{
    for (size_t i = 0; i < benchmarks->len; i++)
        if (!apply_options(benchmarks->pdata[i], error))
            return NULL;
    GPtrArray *cases = cli_list_cases(benchmarks, error);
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

static bool list_cases(const GPtrArray *cases, GError **error)
{
    static const tr_heading HEADINGS[] = {{"case", TR_CELL_TEXT}, {"command", TR_CELL_TEXT}};
    g_autoptr(tr_table) table = tr_table_new(NULL);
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
        tr_table_text(table, c->name);
        tr_table_text(table, tr_table_keep(table, line->str));
    }
    return cli_print_table(table, error);
}

static void show_progress(size_t done, size_t all, const tr_case *next)
{
    g_autofree char *text =
        next ? g_strdup_printf("%zu/%zu %.36s", done, all, given.slurm ? "" : next->name) : NULL;
    if (next)
        cli_show_bar(given.slurm ? "jobs" : "runs", (double)done / (double)all, text);
    else
        cli_end_progress();
}

static bool run_as_jobs(tr_lab *lab, const GPtrArray *cases, size_t *queued, GError **error)
{
    g_autoptr(GPtrArray) jobs = tr_slurm_submit(lab, cases, cli_arguments, error);
    if (!jobs || (!given.no_wait && !tr_slurm_wait(jobs, show_progress, cases->pdata[0], error)))
        return false;
    g_autofree char *list = tr_text_list(jobs, 8);
    *queued = jobs->len;
    if (jobs->len > 0)
        tr_note(lab->notes, "in the queue: job%s %s; the same command collects them",
                tr_plural(jobs->len), list);
    return true;
}

/* Looking takes a quarter of a second, which a short sweep is spared. */
static bool run_here(tr_lab *lab, const GPtrArray *cases, GError **error)
{
    const double shortest_s = 2;
    g_autoptr(GTimer) clock = g_timer_new();
    if (!tr_run_sweep(lab, cases, cli_seed(), show_progress, error))
        return false;
    double busy = g_timer_elapsed(clock, NULL) >= shortest_s ? tr_machine_busy() : 0;
    if (busy > TR_BUSY_LIMIT)
        tr_note(lab->notes, "other work takes %.0f%% of the node, so the times may be too long",
                100 * busy);
    return true;
}

static bool run(GPtrArray *command, tr_notes *notes, GError **error)
{
    g_autofree char *in_job = given.slurm ? g_strdup(tr_slurm_case()) : NULL;
    if (given.no_wait && !given.slurm)
        return tr_fail(error, TR_ERROR_USAGE, "--no-wait needs --slurm");
    g_ptr_array_add(command, NULL);
    g_autoptr(GPtrArray) benchmarks = cli_list_benchmarks((char **)command->pdata, error);
    g_autoptr(GPtrArray) cases = benchmarks ? choose_cases(benchmarks, in_job, error) : NULL;
    if (!cases)
        return false;
    if (given.dry_run)
        return list_cases(cases, error);
    const char *folder = given.folder ? given.folder : "runs";
    tr_hold_signals();
    g_autoptr(tr_lab) lab = tr_lab_new(folder, !given.slurm, notes);
    size_t queued = 0, lacking = 0;
    bool ok = given.slurm && !in_job ? run_as_jobs(lab, cases, &queued, error)
                                     : run_here(lab, cases, error);
    g_autoptr(tr_table) table = ok ? tr_sweep_table(lab, cases, &lacking, error) : NULL;
    if (!table)
        return false;
    cli_output.signal = tr_pause(0);
    cli_output.gate_failed = lacking > 0 && queued == 0;
    if (cli_output.signal)
        tr_note(notes, "interrupted; the finished runs are kept, and the same command goes on");
    else if (cli_output.gate_failed)
        tr_note(notes,
                "%zu run%s did not succeed; the same command tries again, and the logs are below "
                "%s/.work%s",
                lacking, tr_plural(lacking), folder, given.slurm ? " and .jobs" : "");
    return cli_print_table(table, error);
}

const cli_command cli_run = {
    .name = "run",
    .operands = "-- COMMAND... | --campaign FILE",
    .summary = "Measure a program for every combination of parameters, here or through Slurm.",
    .examples =
        "  treering run --param threads=1,2,4 --repeat 5 --probe -o runs -- ./app -t {threads}\n"
        "  treering run --param ranks=8,64,512 --derive 'size=100*ranks' --slurm -- ./app {size}\n"
        "  treering run --campaign nightly.campaign -o runs\n",
    .sections = {{"Benchmark", cli_benchmark_options},
                 {"Campaign", cli_campaign_options},
                 {"Runs", options}},
    .run = run,
};
