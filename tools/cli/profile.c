#include <unistd.h>

#include "base/files.h"
#include "cli/commands.h"
#include "measure/program.h"
#include "measure/resume.h"
#include "measure/tracing.h"
#include "measure/trial.h"

typedef struct {
    const char *folder, *name, *timeout, *trace_limit;
    int rate;
    bool trace;
} options;

typedef struct {
    char *input; /* what the run has left for `hotspots` */
    const char *name;
    double wall_s;
} result;

static const tr_option own_options[] = {
    {"output", "DIR", "keep the record here (default: profiles/NAME-1, NAME-2, and so on)", 'o',
     TR_OWN(folder)},
    {"name", "NAME", "the program's name in the record", TR_OWN(name)},
    {"rate", "N", "the samples for each CPU second (default: 200)", TR_OWN(rate),
     .usual = TR_USUAL_SAMPLE_RATE, .min = 1, .max = 10000},
    {"timeout", "TIME", "end the program after this long: 90, 10m", TR_OWN(timeout)},
    {"trace", NULL, "also record its events, as an OTF2 archive", TR_OWN(trace)},
    {"trace-limit", "SIZE", "stop the trace at this size (default: 2G)", TR_OWN(trace_limit)},
    TR_TOP_OPTION,
    {"quiet", NULL, "only keep the record", 'q', TR_OUTPUT(quiet)},
    {0},
};

/* It runs as it was typed: treering neither pins its threads nor warms it up. */
static tr_benchmark *new_benchmark(const options *o, char **command, GError **error)
{
    g_autofree char *program = g_path_get_basename(tr_find_program((tr_lookup){0}, command));
    g_autoptr(tr_benchmark) b = tr_benchmark_new(o->name && *o->name ? o->name : program);
    b->command = g_strdupv(command);
    b->is_literal = true;
    b->repeat = 1;
    b->pin = false;
    bool ok = tr_benchmark_sample(b, o->rate, error) &&
              (!o->timeout || tr_benchmark_set(b, "timeout", o->timeout, error)) &&
              (!o->trace || tr_benchmark_set(b, "trace", "true", error)) &&
              (!o->trace_limit || tr_benchmark_set(b, "trace-limit", o->trace_limit, error));
    return ok ? g_steal_pointer(&b) : NULL;
}

static char *unused_folder(const tr_case *c)
{
    g_autofree char *name = g_path_get_dirname(c->name);
    for (unsigned number = 1;; number++) {
        g_autofree char *folder = g_strdup_printf("profiles/%s-%u", name, number);
        if (!g_file_test(folder, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
}

/* Before the run, which would otherwise be in vain: after `-o .` the program may have that name. */
static bool make_records_folder(const tr_lab *lab, const tr_case *c, GError **error)
{
    g_autofree char *record = tr_record_path(lab, c, 1), *folder = g_path_get_dirname(record);
    return tr_make_folder(folder, error);
}

/* Other commands pass over the record of a run that did not succeed, but read the probe's files. */
static char *input_of(const tr_lab *lab, const tr_case *c, bool has_succeeded)
{
    g_autofree char *path =
        has_succeeded ? tr_record_path(lab, c, 1) : tr_trial_path(lab, c, 1, "probe");
    return tr_lab_shown(lab, path + strlen(lab->folder) + 1);
}

static void note_ending(const tr_outcome *outcome, tr_notes *notes)
{
    if (outcome->ending == TR_ENDED_TIMEOUT || outcome->ending == TR_ENDED_INTERRUPTED)
        tr_note(notes, "the program was ended after %.1f s", outcome->wall_s);
    else if (outcome->signal > 0)
        tr_note(notes, "the program was ended by signal %d (%s)", outcome->signal,
                g_strsignal(outcome->signal));
    else if (outcome->ending != TR_ENDED_OK)
        tr_note(notes, "the program exited with status %d", outcome->exit_status);
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    if (r->inputs->len == 0)
        return tr_fail(error, TR_ERROR_USAGE, "give a command after --: treering profile -- ./app");
    g_ptr_array_add(r->inputs, NULL);
    tr_benchmark *b =
        tr_keep(a, new_benchmark(o, (char **)r->inputs->pdata, error), tr_benchmark_free);
    g_autoptr(GPtrArray) benchmarks = g_ptr_array_new();
    g_ptr_array_add(benchmarks, b);
    g_autoptr(GPtrArray) cases = b ? tr_plan(benchmarks, error) : NULL;
    if (!cases)
        return false;
    const tr_case *c = cases->pdata[0];
    g_autofree char *folder = o->folder ? g_strdup(o->folder) : unused_folder(c);
    tr_hold_signals();
    g_autoptr(tr_lab) lab = tr_lab_new(folder, true, r->notes);
    lab->is_attached = true;
    lab->is_quiet = r->output.quiet;
    tr_outcome outcome;
    if (!tr_claim_cases(lab, cases, TR_CLAIM_ALL, error) ||
        !tr_set_records_aside(lab, cases, false, error) || !make_records_folder(lab, c, error) ||
        !tr_run_trial(lab, c, 1, &outcome, error))
        return false;
    note_ending(&outcome, r->notes);
    tr_note_traces(lab, cases);
    a->signal = outcome.signal;
    a->exit_status = MAX(outcome.exit_status, 0);
    *(result *)a->result =
        (result){tr_keep(a, input_of(lab, c, outcome.ending == TR_ENDED_OK), g_free), b->name,
                 outcome.wall_s};
    return true;
}

/* The standard output is the program's, so the findings go to the standard error. That there are
 * none is a note, so that the exit status stays the program's too. */
static bool deliver(const tr_analysis *a, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    if (a->request->output.quiet)
        return true;
    g_autoptr(tr_analysis) hotspots = tr_analysis_new(tr_request_new(&tr_op_hotspots));
    tr_request *r = hotspots->request;
    g_autofree char *name = g_strconcat("benchmark=", made->name, NULL);
    g_ptr_array_add(r->inputs, made->input);
    r->output.top = a->request->output.top;
    r->destination = (tr_destination){stderr, isatty(STDERR_FILENO)};
    g_autoptr(GError) failure = NULL;
    if (!tr_set_option(r, "meta", name, &failure) || !tr_analysis_run(hotspots, &failure) ||
        !tr_print(r, "\n", &failure) || !tr_deliver(hotspots, &failure))
        tr_note(a->request->notes, "there are no samples to show for its %.2f s", made->wall_s);
    for (size_t i = 0; i < r->notes->len; i++) { /* the run has told some of them already */
        tr_str note = tr_str_of(r->notes->pdata[i]);
        if (tr_str_skip(&note, made->input))
            tr_str_skip(&note, ": ");
        tr_note(a->request->notes, "%s", note.at);
    }
    return true;
}

const tr_op cli_profile = {
    .name = "profile",
    .operands = "-- COMMAND...",
    .summary = "Run any program once, and show its hottest functions and lines.",
    .examples = "  treering profile -- ./app input.txt\n"
                "  treering profile -o before -- mpirun -np 4 ./app\n",
    .sections = {{"Profile", own_options}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .deliver = deliver,
};
