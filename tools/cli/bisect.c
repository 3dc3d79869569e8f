#include "analysis/history/tracks.h"
#include "analysis/history/views.h"
#include "base/text.h"
#include "cli/benchmarks.h"
#include "cli/bisect_output.h"
#include "cli/commands.h"
#include "data/vocabulary/counts.h"
#include "measure/bisect/line.h"
#include "measure/record.h"
#include "measure/slurm.h"
#include "measure/worktree.h"
#include "ops/inputs/history.h"
#include "store/add.h"
#include "store/read.h"

typedef struct {
    const char *good, *bad, *build, *threshold, *metric;
    const char *store, *branch, *machine;
    GPtrArray *better, *sbatch_options;
    bool slurm, push;
    cli_measuring measuring;
} options;

typedef struct {
    const char *good, *bad; /* hashes */
    GPtrArray *bisections;
} result;

static const tr_option own_options[] = {
    {"good", "COMMIT", "a commit that is fast", TR_OWN(good)},
    {"bad", "COMMIT", "a later one that is slow (default: HEAD)", TR_OWN(bad)},
    {"build", "COMMAND", "a shell command that builds a commit, in a work tree of its own",
     TR_OWN(build)},
    {"threshold", "PERCENT", "the least change to look for (default: 2%; of a count, 0.5%)",
     TR_OWN(threshold)},
    {"metric", "NAME", "search by this metric or figure (default: the time)", 'm', TR_OWN(metric)},
    {"better", "lower|higher", "which way it improves, if its name and unit do not tell",
     TR_OWN(better)},
    {"slurm", NULL, "search in one job for each case, and wait", TR_OWN(slurm)},
    {"sbatch", "OPTION", "pass this on to sbatch: --sbatch=--time=120; repeatable",
     TR_OWN(sbatch_options)},
    {0},
};

static const tr_option store_options[] = {
    {"store", "STORE", "add the runs to it; without --good, search its latest unexplained step",
     TR_OWN(store)},
    TR_BRANCH_OPTION(TR_OWN(branch)),
    {"push", NULL, "commit the new files, and push them to origin", TR_OWN(push)},
    {"machine", "NAME", "the machine's name there, as for `history add`", TR_OWN(machine)},
    {0},
};

static const tr_option output_options[] = {
    TR_OUTPUT_OPTION("write the result to this file"), TR_FORMAT_OPTION, TR_QUIET_OPTION, {0}};

static const char *metric_of(const options *o, const tr_case *c)
{
    return o->metric ? o->metric : c->benchmark->counts ? TR_COUNT_METRIC : "time";
}

static GPtrArray *list_cases(const tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    g_ptr_array_add(r->inputs, NULL);
    const GPtrArray *benchmarks = tr_keep(
        a, cli_list_benchmarks(&o->measuring, (char **)r->inputs->pdata, error), g_ptr_array_unref);
    for (size_t b = 0; benchmarks && o->slurm && b < benchmarks->len; b++) {
        tr_slurm_default_launcher(benchmarks->pdata[b]);
        for (size_t i = 0; i < o->sbatch_options->len; i++)
            if (!tr_benchmark_set(benchmarks->pdata[b], "sbatch", o->sbatch_options->pdata[i],
                                  error))
                return NULL;
    }
    return benchmarks
               ? tr_keep(a, cli_list_cases(&o->measuring, benchmarks, error), g_ptr_array_unref)
               : NULL;
}

/* The first point after the latest step for the worse that has several suspects; or NULL. */
static const tr_reading *find_unexplained_step(const tr_history *history)
{
    const tr_reading *latest = NULL;
    for (size_t t = 0; t < history->tracks->len; t++) {
        const tr_track *track = history->tracks->pdata[t];
        for (size_t s = 0; s < track->steps->len; s++) {
            const tr_step *step = tr_track_step(track, s);
            const tr_reading *point = &track->points[step->at];
            bool is_worse =
                (step->after > step->before) != (track->gauge.better == TR_BETTER_HIGHER);
            if (is_worse && tr_suspects_of(history, point).is_range &&
                (!latest || point->commit > latest->commit))
                latest = point;
        }
    }
    return latest;
}

static bool take_ends_from_store(tr_request *r, const GPtrArray *cases, const char *ends[TR_SIDES],
                                 GError **error)
{
    const options *o = r->options;
    g_autoptr(GPtrArray) stores = g_ptr_array_new(), names = g_ptr_array_new(),
                         metrics = g_ptr_array_new();
    g_ptr_array_add(stores, (char *)o->store);
    for (size_t i = 0; i < cases->len; i++) {
        g_ptr_array_add(names, ((const tr_case *)cases->pdata[i])->benchmark->name);
        g_ptr_array_add(metrics, (char *)metric_of(o, cases->pdata[i]));
    }
    tr_history_query query = {
        .benchmarks = names, .metrics = metrics, .better = o->better, .whole_only = true};
    tr_ledger *ledger = tr_read_ledger(stores, o->branch, (tr_profile_loader){0}, r->notes, error);
    g_autoptr(tr_history) history = ledger ? tr_history_new(ledger, &query, r->notes, error) : NULL;
    if (!history)
        return false;
    const tr_reading *point = find_unexplained_step(history);
    if (!point)
        return tr_fail(error, TR_ERROR_USAGE,
                       "the store has no step for the worse with more than one suspect; --good and "
                       "--bad name another range");
    ends[TR_OLD] = tr_request_keep(r, tr_commit_of(history, point - 1)->name);
    ends[TR_NEW] = tr_request_keep(r, tr_commit_of(history, point)->name);
    return true;
}

static const GPtrArray *find_line(tr_request *r, tr_analysis *a, const GPtrArray *cases,
                                  GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    const char *ends[] = {o->good, o->bad ? o->bad : "HEAD"};
    if (!o->good && !take_ends_from_store(r, cases, ends, error))
        return NULL;
    made->good = tr_keep(a, tr_resolve_commit(ends[TR_OLD], error), g_free);
    made->bad = made->good ? tr_keep(a, tr_resolve_commit(ends[TR_NEW], error), g_free) : NULL;
    return made->bad ? tr_keep(a, tr_line_between(made->good, made->bad, error), g_ptr_array_unref)
                     : NULL;
}

/* All that makes one bisection's builds and records unfit for another, as a new text. */
static char *identify(const result *made, const GPtrArray *cases)
{
    GString *text = g_string_new(made->good);
    g_string_append(text, made->bad);
    for (size_t i = 0; i < cases->len; i++) {
        const tr_case *c = cases->pdata[i];
        const tr_benchmark *b = c->benchmark;
        g_autofree char *key = tr_record_key(c, true);
        g_string_append_printf(text, "\n%s %s %d %g", c->name, key, b->pin, b->timeout_s);
        TR_EACH_PAIR (variable, b->probe_variables)
            g_string_append_printf(text, " %s=%s", variable->name, variable->text);
        for (size_t f = 0; f < b->figures->len; f++) {
            const tr_figure *figure = &g_array_index(b->figures, tr_figure, f);
            g_string_append_printf(text, " %s=%s", figure->name,
                                   g_regex_get_pattern(figure->pattern));
        }
    }
    return g_string_free(text, false);
}

/* The two runs of a pair have to share their nodes, so one job does the whole search, and we replay
 * its records. Submitting looks at the program, so the bad commit is built here. */
static bool search_in_job(const tr_request *r, tr_builds *builds, const tr_case *c,
                          const GPtrArray *line, char **log, bool *is_hopeless, GError **error)
{
    const char *ends[] = {line->pdata[line->len - 1], line->pdata[line->len - 1]};
    const tr_build *bad = tr_build_commit(builds, ends[TR_NEW], error);
    if (!bad)
        return false;
    *is_hopeless = bad->failure;
    if (bad->failure)
        return tr_fail(error, TR_ERROR_USAGE, "at the bad commit, %s; the output is in %s",
                       bad->failure, bad->log);
    tr_duel *duel = tr_duel_new(builds, c, ends, error);
    if (!duel)
        return false;
    tr_duellist *side = &duel->sides[TR_NEW];
    side->benchmark.timeout_s = 0; /* which is for one run, and would limit the job */
    g_autoptr(tr_executor) slurm = tr_slurm_executor_new(r->argv, true);
    tr_finished finished = {0};
    g_autoptr(GError) failure = NULL;
    slurm->submit(slurm, &(tr_trial){side->lab, &side->c});
    slurm->wait(slurm, &finished, &failure);
    g_autofree char *queued = tr_slurm_describe_queue(slurm);
    g_autofree char *folder = tr_case_folder(side->lab, c, "jobs");
    *log = queued ? NULL : g_build_filename(folder, "log.txt", NULL);
    if (queued)
        tr_note(r->notes, "in the queue: %s", queued);
    tr_duel_free(duel);
    return !failure || tr_fail(error, TR_ERROR_USAGE, "%s", failure->message);
}

/* `is_hopeless` is set if an end does not build, or does not run the case. */
static tr_bisection *search_case(const tr_request *r, tr_builds *builds, const tr_case *c,
                                 tr_bisect_rules rules, bool *is_hopeless, GError **error)
{
    const options *o = r->options;
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    g_ptr_array_add(metrics, (char *)metric_of(o, c));
    rules.query.metrics = metrics;
    if (c->benchmark->counts && !o->threshold)
        rules.threshold = TR_COUNT_THRESHOLD;
    tr_bisection *b = tr_bisect(builds, c, &rules, is_hopeless, error);
    if (b && !b->is_finished && rules.only_replays && !tr_pause(0)) {
        g_clear_pointer(&b, tr_bisection_free);
        g_autofree char *log = NULL;
        if (search_in_job(r, builds, c, rules.line, &log, is_hopeless, error))
            b = tr_bisect(builds, c, &rules, is_hopeless, error);
        g_autofree char *quote = b && !b->is_finished && log ? tr_quote_last_line(log) : NULL;
        if (quote)
            tr_note(r->notes, "the job ended early%s (see %s)", quote, log);
    }
    return b;
}

/* A benchmark may be younger than the good commit, or lack the metric. That stops no other. Returns
 * how many were left out so, or -1 if the search has failed. */
static int search_cases(const tr_request *r, tr_builds *builds, const GPtrArray *cases,
                        const tr_bisect_rules *rules, GPtrArray *bisections, GError **error)
{
    const char *in_job = ((const options *)r->options)->slurm ? tr_slurm_case() : NULL;
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < cases->len; i++) {
        const tr_case *c = cases->pdata[i];
        if (in_job && strcmp(in_job, c->name) != 0)
            continue;
        bool is_hopeless = false;
        g_autoptr(GError) failure = NULL;
        tr_bisection *b = search_case(r, builds, c, *rules, &is_hopeless, &failure);
        if (!b && !is_hopeless) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return -1;
        }
        g_ptr_array_add(b ? bisections : reasons, b ? (void *)b : g_strdup(failure->message));
        if (b && !b->is_finished)
            break;
    }
    if (bisections->len == 0) {
        if (!in_job)
            tr_builds_remove(builds, true);
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "%s", (char *)reasons->pdata[0]);
        return -1;
    }
    for (size_t i = 0; i < reasons->len; i++)
        tr_note(r->notes, "left out a case: %s", (char *)reasons->pdata[i]);
    return (int)reasons->len;
}

static bool add_to_store(const tr_request *r, const tr_builds *builds, GError **error)
{
    const options *o = r->options;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free),
                         settings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(inputs, tr_duel_records(builds));
    if (o->machine)
        g_ptr_array_add(settings, g_strconcat(TR_MACHINE "=", o->machine, NULL));
    g_autoptr(tr_store) store = tr_store_open(o->store, o->branch, o->push, error);
    tr_added added = {0};
    if (!store || !tr_store_add(store, inputs, (tr_profile_loader){0}, &(tr_labels){NULL, settings},
                                &added, r->notes, error))
        return false;
    tr_note(r->notes, "added %zu run%s to %s", added.runs, tr_plural(added.runs), store->title);
    return true;
}

static bool search(const tr_request *r, tr_analysis *a, const GPtrArray *cases,
                   tr_bisect_rules *rules, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    const char *in_job = o->slurm ? tr_slurm_case() : NULL;
    g_autofree char *identity = identify(made, cases);
    g_autoptr(tr_builds) builds = tr_builds_open(identity, o->build, in_job, r->notes, error);
    if (!builds)
        return false;
    rules->only_replays = o->slurm && !in_job;
    int left_out = search_cases(r, builds, cases, rules, made->bisections, error);
    if (left_out < 0)
        return false;
    bool is_finished = true, has_found = false;
    for (size_t i = 0; i < made->bisections->len; i++) {
        const tr_bisection *b = made->bisections->pdata[i];
        is_finished &= b->is_finished;
        has_found |= b->findings->len > 0;
    }
    a->signal = tr_pause(0);
    a->gate_failed = !in_job && (!has_found || !is_finished);
    if (!is_finished)
        tr_note(r->notes, "%s; the builds and runs are kept in %s, and the same command goes on",
                a->signal ? "interrupted" : "the search is not finished", builds->folder);
    if (!is_finished || in_job)
        return true;
    if (o->store && !add_to_store(r, builds, error))
        return false;
    tr_builds_remove(builds, left_out > 0);
    return true;
}

static bool check_usage(const tr_request *r, GError **error)
{
    const options *o = r->options;
    if (!o->good && (!o->store || o->bad))
        return tr_fail(error, TR_ERROR_USAGE,
                       "name a commit that is fast with --good, or a history with --store");
    if (!o->store && tr_first_given(r, store_options))
        return tr_fail(error, TR_ERROR_USAGE, "--%s needs --store",
                       tr_first_given(r, store_options));
    if (!o->slurm && o->sbatch_options->len > 0)
        return tr_fail(error, TR_ERROR_USAGE, "--sbatch needs --slurm");
    return tr_check_directions(o->better, error) && tr_check_output_folder(r, error);
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    tr_bisect_rules rules = {
        .query.better = o->better, .threshold = 0.02, .seed = cli_seed(&o->measuring)};
    if (!check_usage(r, error) ||
        !tr_parse_percent("threshold", o->threshold, &rules.threshold, error))
        return false;
    const GPtrArray *cases = list_cases(r, a, error);
    rules.line = cases ? find_line(r, a, cases, error) : NULL;
    if (!rules.line)
        return false;
    made->bisections = tr_keep(a, g_ptr_array_new_with_free_func((GDestroyNotify)tr_bisection_free),
                               g_ptr_array_unref);
    tr_hold_signals();
    return search(r, a, cases, &rules, error);
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    cli_write_bisections(out, made->good, made->bad, made->bisections);
    return true;
}

const tr_op cli_bisect = {
    .name = "bisect",
    .operands = "--good COMMIT -- COMMAND... | --good COMMIT --campaign FILE",
    .summary = "Find the commits that made a program slower; if none did, exit 1.",
    .examples =
        "  treering bisect --good v2.1 --build 'make -j' --sample -- ./app 100\n"
        "  treering bisect --good v2.1 --bad develop --build make -c nightly.campaign --slurm\n"
        "  treering bisect --store ~/results --build make -c nightly.campaign\n",
    .sections = {{"Search", own_options},
                 {"Benchmark", cli_benchmark_options, offsetof(options, measuring)},
                 {"Campaign", cli_campaign_options, offsetof(options, measuring)},
                 {"History", store_options},
                 {"Output", output_options}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
};
