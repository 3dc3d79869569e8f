#include "analysis/change/shift.h"
#include "analysis/compare/recorded.h"
#include "analysis/compare/views.h"
#include "base/number.h"
#include "cli/benchmarks.h"
#include "cli/commands.h"
#include "cli/compare/pairs.h"
#include "cli/history/query.h"
#include "formats/results/comparison.h"
#include "report/compare/markdown.h"
#include "store/read.h"

static struct {
    cli_version_request versions;
    const char *threshold, *budget;
    int pairs;
    GPtrArray *metrics, *benchmarks, *where, *ignored_keys;
} given;

static const cli_option verdict_options[] = {
    {"threshold", "PERCENT", "the least change that matters (default: 5%)",
     .text = &given.threshold},
    {"metric", "NAME", "judge this metric (default: the time and the figures); repeatable", 'm',
     .list = &given.metrics},
    {0},
};

static const cli_option live_options[] = {
    {"old", "COMMAND", "the old version", .text = &given.versions.commands[TR_OLD]},
    {"new", "COMMAND", "the new version", .text = &given.versions.commands[TR_NEW]},
    {"ref", "COMMIT", "compare this commit with the files as they are now",
     .text = &given.versions.reference},
    {"build", "COMMAND", "a shell command that builds each of those, in a work tree of its own",
     .text = &given.versions.build},
    {"budget", "TIME", "measure for at most this long (default: 30m)", .text = &given.budget},
    {"pairs", "N", "run this many pairs (default: as many as a verdict takes)",
     .integer = &given.pairs, .least = 1, .most = TR_MAX_PAIRS},
    {"records", "DIR", "keep the runs' records in DIR/old and DIR/new",
     .text = &given.versions.records},
    {0},
};

static const cli_option recorded_options[] = {
    {"benchmark", "PATTERN", "only these benchmarks: 'solver*'; repeatable",
     .list = &given.benchmarks},
    {"where", "KEY=VALUE", "only runs with this setting; also != < <= > >= ~; repeatable",
     .list = &given.where},
    {"ignore-key", "KEY", "match runs that differ in this setting; repeatable",
     .list = &given.ignored_keys},
    {0},
};

/* The first of these options that was given, or NULL. */
static const char *first_given(const cli_option *options)
{
    for (const cli_option *o = options; o->name; o++)
        if ((o->text && *o->text) || (o->list && (*o->list)->len > 0) || (o->flag && *o->flag) ||
            (o->integer && *o->integer > 0) || (o->choice && *o->choice > 0))
            return o->name;
    return NULL;
}

static bool check_usage(const GPtrArray *operands, GError **error)
{
    const cli_version_request *v = &given.versions;
    bool has_commands = v->commands[TR_OLD] || v->commands[TR_NEW],
         is_live = has_commands || v->reference;
    const cli_option *for_sets[] = {recorded_options, cli_reading_options, cli_format_options},
                     *for_runs[] = {live_options, cli_benchmark_options, cli_campaign_options},
                     **foreign = is_live ? for_sets : for_runs;
    G_STATIC_ASSERT(sizeof for_sets == sizeof for_runs);
    if (has_commands
            ? !v->commands[TR_OLD] || !v->commands[TR_NEW] || v->reference || operands->len > 0
            : !v->reference && operands->len != TR_SIDES)
        return tr_fail(
            error, TR_ERROR_USAGE,
            "give --old and --new; or --ref with a command or a campaign; or two sets of results");
    for (size_t i = 0; i < G_N_ELEMENTS(for_sets); i++)
        if (first_given(foreign[i]))
            return tr_fail(error, TR_ERROR_USAGE, "--%s is for %s", first_given(foreign[i]),
                           is_live ? "two sets of results"
                                   : "runs that are made now, with --ref or --old and --new");
    return v->reference || !v->build || tr_fail(error, TR_ERROR_USAGE, "--build needs --ref");
}

static tr_comparison *measure(GPtrArray *command, double threshold, tr_notes *notes, GError **error)
{
    cli_pairing pairing = {threshold, given.pairs > 0 ? INFINITY : 30 * 60, given.pairs,
                           given.metrics};
    if (given.budget && !tr_parse_duration("--budget", given.budget, &pairing.budget_s, error))
        return NULL;
    cli_version_request request = given.versions;
    g_ptr_array_add(command, NULL);
    request.command = (char **)command->pdata;
    tr_hold_signals();
    g_auto(cli_versions) versions = {0};
    tr_comparison *comparison = cli_prepare_versions(&versions, &request, notes, error)
                                    ? cli_run_pairs(&versions, pairing, notes, error)
                                    : NULL;
    cli_output.signal = tr_pause(0);
    return comparison;
}

static tr_comparison *compare_sets(const char *const *inputs, const tr_history_query *query,
                                   double threshold, tr_notes *notes, GError **error)
{
    g_autoptr(tr_ledger) ledger = tr_ledger_new();
    ledger->loader = cli_profile_loader();
    if (!tr_read_results(ledger, inputs[TR_OLD], NULL, notes, error))
        return NULL;
    size_t old_entries = ledger->entries->len;
    if (!tr_read_results(ledger, inputs[TR_NEW], NULL, notes, error))
        return NULL;
    return tr_compare_recorded(ledger, old_entries, inputs, query, threshold, notes, error);
}

static void note_doubts(const tr_comparison *c, tr_notes *notes)
{
    for (size_t i = 0; i < c->judgements->len; i++) {
        const tr_judgement *j = tr_judgement_at(c, i);
        if (isnan(j->p) && !isnan(j->change))
            tr_note(notes, "a verdict needs at least 3 runs of each version");
        else if (!isnan(j->p) && !j->by_ranks)
            tr_note(notes, "some runs are too few to be ranked, so their intervals assume noise "
                           "without outliers");
    }
}

static void write_tables(cli_page page, const tr_comparison *c)
{
    g_autoptr(tr_table) judgements = tr_judgements_table(c, cli_page_is_for_people(page)),
                        culprits = tr_culprits_table(c);
    g_autofree char *summary = tr_comparison_summary(c);
    tr_render_caption(page.sink, page.style, "From %s to %s, against a threshold of %s%%: %s",
                      c->names[TR_OLD], c->names[TR_NEW],
                      tr_number_short(100 * c->threshold, 4).text, summary);
    tr_render_table(page.sink, judgements, page.style);
    if (tr_table_rows(culprits) > 0 && cli_page_is_for_people(page)) {
        tr_render_caption(page.sink, page.style,
                          "Where the change is, without what each region calls");
        tr_render_table(page.sink, culprits, page.style);
    }
}

/* A job's log should show the result, also when a file gets it. */
static bool print(const tr_comparison *c, GError **error)
{
    tr_image_format image;
    g_autoptr(tr_chart) chart = cli_wants_image(&image) ? tr_comparison_chart(c) : NULL;
    if (chart && !cli_save_chart(chart, cli_output.path, error))
        return false;
    cli_page page = cli_page_open();
    g_autofree char *markdown =
        page.style.format == TR_FORMAT_MD ? tr_comparison_markdown(c, NULL, SIZE_MAX) : NULL;
    if (markdown)
        g_string_append(page.sink->text, markdown);
    else if (page.style.format == TR_FORMAT_JSON)
        tr_write_comparison(page.sink, c);
    else
        write_tables(page, c);
    bool ok = cli_page_close(page, error);
    if (!ok || chart || !cli_output.path || cli_output.quiet)
        return ok;
    page = (cli_page){tr_sink_new(cli_stdout())};
    write_tables(page, c);
    return cli_page_close(page, error);
}

static bool run(GPtrArray *operands, tr_notes *notes, GError **error)
{
    double threshold = 0.05;
    if (!check_usage(operands, error) || !cli_check_output_folder(error) ||
        !cli_parse_percent("threshold", given.threshold, &threshold, error))
        return false;
    cli_split_keys(given.ignored_keys, NULL);
    tr_history_query query = {.benchmarks = given.benchmarks,
                              .metrics = given.metrics,
                              .where = given.where,
                              .ignored_keys = given.ignored_keys};
    g_autoptr(tr_comparison) comparison =
        given.versions.reference || given.versions.commands[TR_OLD]
            ? measure(operands, threshold, notes, error)
            : compare_sets((const char *const *)operands->pdata, &query, threshold, notes, error);
    if (!comparison)
        return false;
    tr_comparison_sort(comparison);
    note_doubts(comparison, notes);
    cli_output.gate_failed = tr_count_verdicts(comparison, TR_SLOWER) > 0;
    return print(comparison, error);
}

const cli_command cli_compare = {
    .name = "compare",
    .operands = "--ref COMMIT -- COMMAND... | --old COMMAND --new COMMAND | OLD NEW",
    .summary =
        "Say whether a new version is slower than an old one, and where. Exit 1 means slower.",
    .examples =
        "  treering compare --old 'build-a/app 100' --new 'build-b/app 100' --probe\n"
        "  treering compare --ref develop --build 'make -j' -c pr.campaign -o comparison.json\n"
        "  treering compare runs-before runs-after --threshold 2%\n",
    .draws = true,
    .sections = {{"Verdict", verdict_options},
                 {"Runs", live_options},
                 {"Benchmark", cli_benchmark_options},
                 {"Campaign", cli_campaign_options},
                 {"Two sets of results", recorded_options},
                 CLI_READING_SECTIONS,
                 {"Output", cli_output_options},
                 {"Chart", cli_chart_options}},
    .run = run,
};
