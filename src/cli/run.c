#include "base/text.h"
#include "cli/commands.h"
#include "measure/campaign.h"
#include "measure/slurm.h"

enum {
    PARAM,
    DERIVE,
    ENV,
    LAUNCHER,
    REPEAT,
    WARMUP,
    TIMEOUT,
    FIGURE,
    PROFILE,
    INPUT,
    CMAKE_CACHE,
    KEEP_ENV,
    SCALING,
    SBATCH,
    SETTINGS
};

static struct {
    GPtrArray *settings[SETTINGS], *only;
    const char *folder, *campaign, *name;
    bool probe, no_pin, slurm, no_wait, dry_run;
    int seed;
} given = {.seed = -1};

/* These are the settings of a campaign file too. */
static const cli_option settings[] = {
    [PARAM] = {"param", "NAME=A,B", "run with each value in place of {NAME}; repeatable", 'p',
               .list = &given.settings[PARAM]},
    [DERIVE] = {"derive", "NAME=EXPRESSION",
                "a parameter that follows from others: 'size=100*ranks'",
                .list = &given.settings[DERIVE]},
    [ENV] = {"env", "NAME=VALUE", "set a variable, which may hold {parameters}; repeatable",
             .list = &given.settings[ENV]},
    [LAUNCHER] = {"launcher", "COMMAND", "start the program with this: 'mpirun -np {ranks}'",
                  .list = &given.settings[LAUNCHER]},
    [REPEAT] = {"repeat", "N", "the measured runs of each case (default: 3)", 'r',
                .list = &given.settings[REPEAT]},
    [WARMUP] = {"warmup", "N", "the runs before those (default: 1)",
                .list = &given.settings[WARMUP]},
    [TIMEOUT] = {"timeout", "TIME", "end a run after this long: 90, 10m",
                 .list = &given.settings[TIMEOUT]},
    [FIGURE] = {"figure", "NAME=PATTERN",
                "record a number from the output: 'rate [GB/s]:higher=Triad: (\\S+)'",
                .list = &given.settings[FIGURE]},
    [PROFILE] = {"profile", "PATH", "the profile that a run writes (default: any that is new)",
                 .list = &given.settings[PROFILE]},
    [INPUT] = {"input", "FILE", "record the settings of this input deck; repeatable",
               .list = &given.settings[INPUT]},
    [CMAKE_CACHE] = {"cmake-cache", "FILE",
                     "record this build's options (default: the cache above the program)",
                     .list = &given.settings[CMAKE_CACHE]},
    [KEEP_ENV] = {"keep-env", "NAME", "record this variable too; repeatable",
                  .list = &given.settings[KEEP_ENV]},
    [SCALING] = {"scaling", "KIND", "record that the study is strong, weak, throughput or compare",
                 .list = &given.settings[SCALING]},
    [SBATCH] = {"sbatch", "OPTION",
                "pass this on to sbatch: --sbatch=--partition=short; repeatable",
                .list = &given.settings[SBATCH]},
    [SETTINGS] = {"probe", NULL, "measure regions, Kokkos kernels, MPI calls and file I/O",
                  .flag = &given.probe},
    {"no-pin", NULL, "leave threads to the operating system", .flag = &given.no_pin},
    {0},
};

static const cli_option options[] = {
    {"output", "DIR", "keep the records here (default: runs)", 'o', .text = &given.folder},
    {"campaign", "FILE", "take benchmarks from this file; the settings above count for more", 'c',
     .text = &given.campaign},
    {"name", "NAME", "the benchmark's name (default: the program's)", .text = &given.name},
    {"only", "PATTERN", "run only these benchmarks or cases: 'solver/*threads=4'; repeatable",
     .list = &given.only},
    {"seed", "N", "the seed of the order of the runs", .integer = &given.seed, .most = G_MAXINT},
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
            if (!tr_benchmark_set(b, settings[s].name, given.settings[s]->pdata[i], error))
                return false;
    b->probe |= given.probe;
    b->pin &= !given.no_pin;
    if (given.slurm)
        tr_slurm_default_launcher(b);
    return true;
}

static GPtrArray *list_benchmarks(GPtrArray *command, GError **error)
{
    if ((command->len > 0) == (given.campaign != NULL) || (given.campaign && given.name) ||
        (given.no_wait && !given.slurm)) {
        g_set_error(
            error, TR_ERROR, TR_ERROR_USAGE, "%s",
            given.no_wait && !given.slurm
                ? "--no-wait needs --slurm"
                : "give either a command after --, or --campaign, which names its own benchmarks");
        return NULL;
    }
    g_autoptr(GPtrArray) benchmarks =
        given.campaign ? tr_read_campaign(given.campaign, error)
                       : g_ptr_array_new_with_free_func((GDestroyNotify)tr_benchmark_free);
    if (!given.campaign) {
        g_autofree char *program = g_path_get_basename(command->pdata[0]);
        tr_benchmark *b = tr_benchmark_new(given.name && *given.name ? given.name : program);
        g_ptr_array_add(command, NULL);
        b->command = g_strdupv((char **)command->pdata);
        g_ptr_array_add(benchmarks, b);
    }
    for (size_t i = 0; benchmarks && i < benchmarks->len; i++)
        if (!apply_options(benchmarks->pdata[i], error))
            return NULL;
    return g_steal_pointer(&benchmarks);
}

static bool choose_cases(GPtrArray *cases, const char *in_job, GError **error)
{
    for (guint i = cases->len; i-- > 0;) {
        const tr_case *c = cases->pdata[i];
        bool is_chosen = given.only->len == 0;
        for (size_t p = 0; p < given.only->len; p++)
            is_chosen |= g_pattern_match_simple(given.only->pdata[p], c->name) ||
                         g_pattern_match_simple(given.only->pdata[p], c->benchmark->name);
        if (in_job ? strcmp(in_job, c->name) != 0 : !is_chosen)
            g_ptr_array_remove_index(cases, i);
    }
    return cases->len > 0 ||
           tr_fail(error, TR_ERROR_USAGE, "--only fits no benchmark or case; --dry-run lists them");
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

static bool run(GPtrArray *command, tr_notes *notes, GError **error)
{
    g_autofree char *in_job = given.slurm ? g_strdup(tr_slurm_case()) : NULL;
    g_autoptr(GPtrArray) benchmarks = list_benchmarks(command, error);
    g_autoptr(GPtrArray) cases = benchmarks ? tr_plan(benchmarks, error) : NULL;
    if (!cases || !choose_cases(cases, in_job, error))
        return false;
    if (given.dry_run)
        return list_cases(cases, error);
    const char *folder = given.folder ? given.folder : "runs";
    tr_hold_signals();
    g_autoptr(tr_lab) lab = tr_lab_new(folder, !given.slurm, notes);
    size_t queued = 0, lacking = 0;
    bool ok = given.slurm && !in_job
                  ? run_as_jobs(lab, cases, &queued, error)
                  : tr_run_sweep(lab, cases, given.seed >= 0 ? (guint32)given.seed : g_random_int(),
                                 show_progress, error);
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
    .sections = {{"Benchmark", settings}, {"Campaign", options}},
    .run = run,
};
