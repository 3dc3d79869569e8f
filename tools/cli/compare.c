#include "analysis/change/shift.h"
#include "analysis/compare/held.h"
#include "analysis/compare/recorded.h"
#include "analysis/compare/views.h"
#include "analysis/history/tracks.h"
#include "base/number.h"
#include "base/secrets.h"
#include "cli/benchmarks.h"
#include "cli/commands.h"
#include "data/vocabulary/counts.h"
#include "measure/compare/pairs.h"
#include "measure/count.h"
#include "ops/comparison.h"
#include "ops/inputs/study.h"
#include "render/text/wrap.h"
#include "store/read.h"

/* Valgrind's counts hardly vary, and are slow to take. An interval needs this many. */
enum { COUNTED_PAIRS = 3 };

typedef struct {
    const char *commands[TR_SIDES], *reference, *build, *records;
    cli_measuring measuring;
    const char *threshold, *budget, *predict;
    int pairs;
    bool allows_missing;
    GPtrArray *metrics, *benchmarks, *where, *ignored_keys, *better, *regions;
} options;

static const tr_option verdict_options[] = {
    {"threshold", "PERCENT", "the least change that matters (default: 5%; of a count, 0.5%)",
     TR_OWN(threshold)},
    {"region", "NAME[=PERCENT]", "also judge this region by itself: 'solve*=10%'; repeatable",
     TR_OWN(regions)},
    {"metric", "NAME", "judge this metric (default: the time and the figures); repeatable", 'm',
     TR_OWN(metrics)},
    {"better", "[NAME=]lower|higher",
     "which way a metric improves, if its name and unit do not tell; repeatable", TR_OWN(better)},
    {"predict", "ranks=4096",
     "also judge this scale, by a forecast from three or more smaller ones", TR_OWN(predict)},
    {"allow-missing", NULL, "pass even if a benchmark or a metric of the old version is gone",
     TR_OWN(allows_missing)},
    {0},
};

static const tr_option live_options[] = {
    {"old", "COMMAND", "the old version", TR_OWN(commands[TR_OLD])},
    {"new", "COMMAND", "the new version", TR_OWN(commands[TR_NEW])},
    {"ref", "COMMIT", "compare this commit with the files as they are now", TR_OWN(reference)},
    {"build", "COMMAND", "a shell command that builds each of those, in a work tree of its own",
     TR_OWN(build)},
    {"budget", "TIME", "measure for at most this long (default: 30m)", TR_OWN(budget)},
    {"pairs", "N", "run this many pairs (default: as many as a verdict takes)", TR_OWN(pairs),
     .min = 1, .max = TR_MAX_PAIRS},
    {"records", "DIR", "keep the runs' records in DIR/old and DIR/new", TR_OWN(records)},
    {0},
};

static const tr_option recorded_options[] = {
    {"benchmark", "PATTERN", "only these benchmarks: 'solver*'; repeatable", TR_OWN(benchmarks)},
    {"where", "KEY=VALUE", "only runs with this setting; also != < <= > >= ~; repeatable",
     TR_OWN(where)},
    {"ignore-key", "KEY", "match runs that differ in this setting; repeatable",
     TR_OWN(ignored_keys)},
    {0},
};

static bool check_usage(const tr_request *r, GError **error)
{
    const options *o = r->options;
    bool has_commands = o->commands[TR_OLD] || o->commands[TR_NEW],
         is_live = has_commands || o->reference;
    const tr_option *for_sets[] = {recorded_options, tr_reading_section, tr_format_section},
                    *for_runs[] = {live_options, cli_benchmark_options, cli_campaign_options},
                    **foreign = is_live ? for_sets : for_runs;
    G_STATIC_ASSERT(sizeof for_sets == sizeof for_runs);
    if (has_commands
            ? !o->commands[TR_OLD] || !o->commands[TR_NEW] || o->reference || r->inputs->len > 0
            : !o->reference && r->inputs->len != TR_SIDES)
        return tr_fail(
            error, TR_ERROR_USAGE,
            "give --old and --new; or --ref with a command or a campaign; or two sets of results");
    for (size_t i = 0; i < G_N_ELEMENTS(for_sets); i++)
        if (tr_first_given(r, foreign[i]))
            return tr_fail(error, TR_ERROR_USAGE, "--%s is for %s", tr_first_given(r, foreign[i]),
                           is_live ? "two sets of results"
                                   : "runs that are made now, with --ref or --old and --new");
    return o->reference || !o->build || tr_fail(error, TR_ERROR_USAGE, "--build needs --ref");
}

/* As it was typed, unless it has a secret. */
static char *name_command(const char *typed, char **words)
{
    g_autoptr(tr_secrets) known = tr_secrets_here();
    g_auto(GStrv) clean = tr_redact_words(known, (const char *const *)words);
    return g_strv_equal((const char *const *)clean, (const char *const *)words)
               ? g_strdup(typed)
               : g_strjoinv(" ", clean);
}

/* Two commands go by the new one's name. */
static bool plan(const options *o, char *const *command, tr_two_versions *v, size_t side,
                 GError **error)
{
    tr_code_version *own = &v->sides[side];
    g_autoptr(tr_benchmark) parsed = tr_benchmark_new("");
    if (o->commands[side] && !tr_benchmark_set(parsed, "command", o->commands[side], error))
        return false;
    own->benchmarks =
        cli_list_benchmarks(&o->measuring, parsed->command ? parsed->command : command, error);
    if (!own->benchmarks)
        return false;
    if (parsed->command)
        own->name = name_command(o->commands[side], parsed->command);
    if (parsed->command && side == TR_OLD) {
        tr_benchmark *old = own->benchmarks->pdata[0], *new = v->sides[TR_NEW].benchmarks->pdata[0];
        g_free(old->name);
        old->name = g_strdup(new->name);
    }
    own->cases = cli_list_cases(&o->measuring, own->benchmarks, error);
    return own->cases;
}

/* Both versions run the new campaign, so a request could drop the benchmark that it slows. */
static void read_old_campaign(const options *o, tr_two_versions *v, tr_notes *notes)
{
    g_autofree char *path =
        o->measuring.campaign ? tr_old_version_of(v, o->measuring.campaign) : NULL;
    if (!path)
        return;
    cli_measuring old = o->measuring;
    old.campaign = path;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) benchmarks = cli_list_benchmarks(&old, (char *[]){NULL}, &failure);
    g_autoptr(GPtrArray) cases = benchmarks ? cli_list_cases(&old, benchmarks, &failure) : NULL;
    if (cases)
        tr_find_gone_cases(v, cases);
    else
        tr_note(notes, "the old version's campaign gives no cases: %s", failure->message);
}

/* Before anything is built or run. */
static bool check_scales(const GPtrArray *cases, const char *parameter, GError **error)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < cases->len; i++) {
        const GArray *parameters = ((const tr_case *)cases->pdata[i])->parameters;
        for (size_t p = 0; p < parameters->len; p++)
            if (strcmp(g_array_index(parameters, tr_pair, p).name, parameter) == 0)
                g_hash_table_add(values, g_array_index(parameters, tr_pair, p).text);
    }
    return g_hash_table_size(values) >= TR_LEAST_SCALES ||
           tr_fail(error, TR_ERROR_USAGE,
                   "--predict needs runs at %d or more values of %s, as with -p %s=2,4,8,16",
                   TR_LEAST_SCALES, parameter, parameter);
}

static bool prepare(const tr_request *r, tr_two_versions *v, tr_scale_target target, GError **error)
{
    const options *o = r->options;
    char *const *command = (char *const *)r->inputs->pdata;
    if (!plan(o, command, v, TR_NEW, error) || !plan(o, command, v, TR_OLD, error))
        return false;
    if (target.parameter && !check_scales(v->sides[TR_NEW].cases, target.parameter, error))
        return false;
    if (!o->reference)
        return true;
    if (!tr_check_out_versions(v, o->reference, r->notes, error))
        return false;
    read_old_campaign(o, v, r->notes);
    return !o->build || tr_build_versions(v, o->build, r->notes, error);
}

static bool are_exact_counts(const GPtrArray *cases)
{
    for (size_t i = 0; i < cases->len; i++) {
        const tr_benchmark *b = ((const tr_case *)cases->pdata[i])->benchmark;
        if (!b->counts || !tr_counter_is_exact(b->counter))
            return false;
    }
    return true;
}

static tr_comparison *measure(tr_request *r, tr_analysis *a, const tr_history_query *query,
                              double threshold, tr_scale_target target, GError **error)
{
    const options *o = r->options;
    tr_pairing rules = {threshold,
                        o->pairs > 0 ? INFINITY : 30 * 60,
                        o->pairs,
                        o->metrics,
                        cli_seed(&o->measuring),
                        .better = o->better,
                        .target = target,
                        .held = query->held,
                        .count_threshold = query->count_threshold};
    if (o->budget && !tr_parse_duration("--budget", o->budget, &rules.budget_s, error))
        return NULL;
    g_ptr_array_add(r->inputs, NULL);
    tr_hold_signals();
    g_autoptr(tr_two_versions) versions = tr_two_versions_new(o->records, r->notes, error);
    g_autoptr(tr_executor) here = tr_local_executor_new();
    tr_comparison *comparison = NULL;
    if (versions && prepare(r, versions, target, error)) {
        if (o->pairs == 0 && are_exact_counts(versions->sides[TR_NEW].cases))
            rules.fixed_pairs = COUNTED_PAIRS;
        comparison = tr_run_pairs(versions, rules, here, r->notes, error);
    }
    a->signal = tr_pause(0);
    return comparison;
}

static tr_comparison *compare_sets(tr_request *r, const tr_history_query *query, double threshold,
                                   tr_scale_target target, GError **error)
{
    const char *const *inputs = (const char *const *)r->inputs->pdata;
    g_autoptr(tr_ledger) ledger = tr_ledger_new();
    ledger->loader = tr_request_loader(r);
    if (!tr_read_results(ledger, inputs[TR_OLD], NULL, r->notes, error))
        return NULL;
    size_t first_new_source = ++ledger->source;
    if (!tr_read_results(ledger, inputs[TR_NEW], NULL, r->notes, error))
        return NULL;
    return tr_compare_recorded(ledger, first_new_source, inputs, query, threshold, target, r->notes,
                               error);
}

/* A comparison shows one threshold. */
static void tell_threshold_of_counts(tr_comparison *c, tr_notes *notes)
{
    size_t counts = 0, others = 0;
    for (size_t i = 0; i < c->judgements->len; i++) {
        const tr_judgement *j = tr_judgement_at(c, i);
        counts += tr_is_count(j->metric, j->unit);
        others += *j->metric && !tr_is_count(j->metric, j->unit);
    }
    if (counts > 0 && others == 0)
        c->threshold = TR_COUNT_THRESHOLD;
    else if (counts > 0)
        tr_note(notes, "counts of instructions are held to a threshold of %s%%",
                tr_number_short(100 * TR_COUNT_THRESHOLD, 4).text);
}

static void note_doubts(const tr_comparison *c, tr_notes *notes)
{
    for (size_t i = 0; i < c->judgements->len; i++) {
        const tr_judgement *j = tr_judgement_at(c, i);
        if (isnan(j->p) && !isnan(j->change))
            tr_note(notes, "a verdict needs at least 3 runs of each version");
        else if (j->verdict == TR_INCONCLUSIVE && !j->reason && strcmp(j->metric, "time") == 0 &&
                 j->test != TR_TEST_FORECAST)
            tr_note(notes, "where times are too noisy for a verdict, --count judges instructions");
        if (j->test == TR_TEST_T && strcmp(j->metric, TR_COUNT_METRIC) != 0)
            tr_note(notes, "some runs are too few to be ranked, so their intervals assume noise "
                           "without outliers");
    }
}

/* A job's log should show the result, also when a file gets it. */
static bool deliver(const tr_analysis *a, GError **error)
{
    const tr_request *r = a->request;
    if (!tr_deliver(a, error))
        return false;
    if (r->is_drawn || !r->output.path || r->output.quiet)
        return true;
    g_auto(tr_output) log = {tr_sink_new(r->destination.stream),
                             .style.width = tr_output_width(r->destination.stream, TR_USUAL_WIDTH),
                             .options = &r->output};
    return tr_show_comparison(a, &log, error) && tr_sink_commit(log.sink, NULL, error);
}

/* A name may hold an equals sign, as operator= does. */
static bool parse_regions(tr_request *r, double threshold, GArray *held, GError **error)
{
    const options *o = r->options;
    for (size_t i = 0; i < o->regions->len; i++) {
        g_autofree char *name = g_strdup(o->regions->pdata[i]);
        char *sign = strrchr(name, '=');
        tr_held_region region = {.threshold = threshold};
        if (sign && (strpbrk(sign, "0123456789") == sign + 1 + strspn(sign + 1, " .+-") ||
                     g_str_has_suffix(sign, "%"))) {
            *sign = '\0';
            if (!tr_parse_percent("region", sign + 1, &region.threshold, error))
                return false;
        }
        if (!*g_strstrip(name))
            return tr_fail(error, TR_ERROR_USAGE, "--region takes NAME or NAME=PERCENT, not '%s'",
                           (char *)o->regions->pdata[i]);
        region.pattern = tr_request_keep(r, name);
        g_array_append_val(held, region);
    }
    return true;
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    bool only_counts = cli_only_counts(&o->measuring);
    double threshold = only_counts ? TR_COUNT_THRESHOLD : 0.05;
    g_autoptr(GArray) held = g_array_new(false, false, sizeof(tr_held_region));
    tr_scale_target target;
    if (!check_usage(r, error) || !tr_parse_scale_target(o->predict, &target, error) ||
        !tr_check_directions(o->better, error) || !tr_check_output_folder(r, error) ||
        !tr_parse_percent("threshold", o->threshold, &threshold, error) ||
        !parse_regions(r, threshold, held, error))
        return false;
    if (held->len > 0 && only_counts)
        tr_note(r->notes, "a counted region is a function without those that it calls");
    tr_split_keys(r, o->ignored_keys, NULL);
    tr_history_query query = {.benchmarks = o->benchmarks,
                              .metrics = o->metrics,
                              .better = o->better,
                              .where = o->where,
                              .ignored_keys = o->ignored_keys,
                              .held = held,
                              .count_threshold = o->threshold ? 0 : TR_COUNT_THRESHOLD};
    g_autoptr(tr_comparison) comparison = o->reference || o->commands[TR_OLD]
                                              ? measure(r, a, &query, threshold, target, error)
                                              : compare_sets(r, &query, threshold, target, error);
    if (!comparison)
        return false;
    tr_require_held_regions(comparison, held);
    if (o->allows_missing)
        tr_comparison_allow_missing(comparison, r->notes);
    if (comparison->judgements->len == 0)
        return tr_fail(error, TR_ERROR_USAGE, "the two versions share no benchmark and metric");
    tr_comparison_sort(comparison);
    if (!o->threshold)
        tell_threshold_of_counts(comparison, r->notes);
    note_doubts(comparison, r->notes);
    for (size_t i = 0; i < r->notes->len; i++)
        tr_comparison_note(comparison, r->notes->pdata[i]);
    a->gate_failed = tr_gate_fails(comparison);
    ((tr_comparison_result *)a->result)->comparison =
        tr_keep(a, g_steal_pointer(&comparison), tr_comparison_free);
    return true;
}

const tr_op cli_compare = {
    .name = "compare",
    .operands = "--ref COMMIT -- COMMAND... | --old COMMAND --new COMMAND | OLD NEW",
    .summary = "Say whether a new version is slower or broken; if so, exit 1.",
    .examples =
        "  treering compare --old 'build-a/app 100' --new 'build-b/app 100' --probe\n"
        "  treering compare --ref develop --build 'make -j' -c pr.campaign -o comparison.json\n"
        "  treering compare --ref develop --probe -p ranks=2,4,8,16 --predict ranks=4096 -- ./app\n"
        "  treering compare runs-before runs-after --threshold 2%\n",
    .sections = {{"Verdict", verdict_options},
                 {"Runs", live_options},
                 {"Benchmark", cli_benchmark_options, offsetof(options, measuring)},
                 {"Campaign", cli_campaign_options, offsetof(options, measuring)},
                 {"Two sets of results", recorded_options},
                 TR_READING_SECTIONS,
                 {"Output", tr_output_section},
                 {"Chart", tr_chart_section}},
    .options_size = sizeof(options),
    .result_size = sizeof(tr_comparison_result),
    .run = run,
    .write = tr_show_comparison,
    .draw = tr_draw_comparison,
    .deliver = deliver,
};
