/* The views that read each track by itself. */
#include "analysis/trace/views.h"
#include "base/number.h"
#include "cli/trace/views.h"

static struct {
    int intervals, columns, arrows, of, bins, by, count, clusters, seed;
    const char *least, *width;
    bool over_time;
} given = {.arrows = 300, .clusters = 5, .seed = 1};

enum { MAX_ROWS = 256, MAX_TEXT_ROWS = 64 };

static bool is_for_terminal(void)
{
    return cli_is_for_people() && !cli_wants_image(&(tr_image_format){0});
}

static size_t intervals(void)
{
    return given.intervals > 0 ? (size_t)given.intervals : is_for_terminal() ? 20 : 100;
}

// clang-format off
#define INTERVALS_OPTION {"intervals", "N", "how many (default: 100, and 20 as text)", .integer = &given.intervals, .least = 1, .most = 100000}
// clang-format on

static const cli_option rows_options[] = {CLI_ROWS_OPTION, {0}};

static bool run_info(GPtrArray *operands, tr_notes *notes, GError **error)
{
    g_auto(cli_trace_input) in = {0};
    return cli_open_trace(&in, operands, true, notes, error) &&
           cli_show_exhibit(tr_trace_info(&in.excerpt, in.survey, error), error);
}

const cli_command cli_trace_info = {
    .name = "trace info",
    .operands = "TRACE",
    .summary = "Count the ranks, events, messages and repairs.",
    .examples = "  treering trace info scorep-run/\n",
    .sections = {CLI_TRACE_SECTIONS},
    .run = run_info,
};

static bool run_flat(GPtrArray *operands, tr_notes *notes, GError **error)
{
    g_auto(cli_trace_input) in = {0};
    if (!cli_open_trace(&in, operands, false, notes, error))
        return false;
    in.excerpt.skips_markers = false;
    tr_play_counts counts;
    tr_exhibit *exhibit = tr_trace_flat(&in.excerpt, &counts, error);
    if (!in.survey)
        tr_note_reading(in.trace, &counts, notes);
    return cli_show_exhibit(exhibit, error);
}

const cli_command cli_trace_flat = {
    .name = "trace flat",
    .operands = "TRACE",
    .summary = "Sum the calls and the time of each region.",
    .examples = "  treering trace flat scorep-run/ --from 2 --to 2.5 --ranks 0-7\n",
    .draws = true,
    .sections = {{"Table", rows_options}, CLI_TRACE_CHART_SECTIONS},
    .run = run_flat,
};

static const cli_option timeline_options[] = {
    {"columns", "N", "the resolution (default: 720, and 80 as text)", .integer = &given.columns,
     .least = 1, .most = 10000},
    {"arrows", "N", "draw at most N messages (default: 300)", .integer = &given.arrows,
     .most = 100000},
    {0},
};

static bool run_timeline(GPtrArray *operands, tr_notes *notes, GError **error)
{
    tr_timeline_size size = {given.columns > 0   ? (size_t)given.columns
                             : is_for_terminal() ? 80
                                                 : 720,
                             is_for_terminal() ? MAX_TEXT_ROWS : MAX_ROWS,
                             cli_wants_image(&(tr_image_format){0}) ? (size_t)given.arrows : 0};
    g_auto(cli_trace_input) in = {0};
    return cli_open_trace(&in, operands, true, notes, error) &&
           cli_show_exhibit(tr_trace_timeline(&in.excerpt, size, error), error);
}

const cli_command cli_trace_timeline = {
    .name = "trace timeline",
    .operands = "TRACE",
    .summary = "Draw a row for each rank, with arrows for messages.",
    .examples = "  treering trace timeline scorep-run/ --from 1.2 --to 1.3 -o timeline.svg\n",
    .draws = true,
    .sections = {{"Timeline", timeline_options}, CLI_TRACE_SECTIONS},
    .run = run_timeline,
};

static const cli_option time_profile_options[] = {INTERVALS_OPTION, {0}};

static bool run_time_profile(GPtrArray *operands, tr_notes *notes, GError **error)
{
    g_auto(cli_trace_input) in = {0};
    return cli_open_trace(&in, operands, true, notes, error) &&
           cli_show_exhibit(tr_trace_time_profile(&in.excerpt, intervals(), error), error);
}

const cli_command cli_trace_time_profile = {
    .name = "trace time-profile",
    .operands = "TRACE",
    .summary = "Show what all ranks together do in each interval of time.",
    .examples = "  treering trace time-profile logs/ -o phases.svg\n",
    .draws = true,
    .sections = {{"Intervals", time_profile_options}, CLI_TRACE_CHART_SECTIONS},
    .run = run_time_profile,
};

static bool run_usage(GPtrArray *operands, tr_notes *notes, GError **error)
{
    g_auto(cli_trace_input) in = {0};
    return cli_open_trace(&in, operands, true, notes, error) &&
           cli_show_exhibit(tr_trace_usage(&in.excerpt, error), error);
}

const cli_command cli_trace_usage = {
    .name = "trace usage",
    .operands = "TRACE",
    .summary = "Show how each rank divides its time.",
    .examples = "  treering trace usage logs/ -o usage.svg\n",
    .draws = true,
    .sections = {CLI_TRACE_CHART_SECTIONS},
    .run = run_usage,
};

static const cli_option histogram_options[] = {
    {"of", "durations|time|sizes|idle",
     "calls by duration (the default), their time, messages by size, or ranks by percent idle",
     .choice = &given.of},
    {"width", "W", "equal bins of this time, bytes or percent (default: bins that grow)",
     .text = &given.width},
    {"min", "X", "leave out smaller values; equal bins start here", .text = &given.least},
    {"bins", "N", "equal bins before the one for all larger values (default: 100)",
     .integer = &given.bins, .least = 1, .most = 100000},
    {0},
};

static bool parse_amount(const char *option, const char *text, double *value, GError **error)
{
    if (!text)
        return true;
    if (given.of == TR_HISTOGRAM_DURATIONS || given.of == TR_HISTOGRAM_TIME)
        return cli_parse_time(option, text, value, error);
    return (tr_parse_number(tr_str_of(text), value) && *value >= 0) ||
           tr_fail(error, TR_ERROR_USAGE, "--%s takes a number of %s, not '%s'", option,
                   given.of == TR_HISTOGRAM_SIZES ? "bytes" : "percent", text);
}

static bool run_histogram(GPtrArray *operands, tr_notes *notes, GError **error)
{
    tr_histogram_opts opts = {(tr_histogram_kind)given.of,
                              .bins = given.bins > 0 ? (size_t)given.bins : 100};
    if (!parse_amount("min", given.least, &opts.least, error) ||
        !parse_amount("width", given.width, &opts.width, error))
        return false;
    if ((given.width || given.bins > 0) && opts.width == 0)
        return tr_fail(error, TR_ERROR_USAGE, "equal bins need a --width above 0");
    g_auto(cli_trace_input) in = {0};
    return cli_open_trace(&in, operands, true, notes, error) &&
           cli_show_exhibit(tr_trace_histogram(&in.excerpt, opts, error), error);
}

const cli_command cli_trace_histogram = {
    .name = "trace histogram",
    .operands = "TRACE",
    .summary = "Count calls by duration, messages by size, or ranks by idleness.",
    .examples = "  treering trace histogram logs/ --width 100us --bins 50\n"
                "  treering trace histogram scorep-run/ --of sizes -o sizes.svg\n",
    .draws = true,
    .sections = {{"Bins", histogram_options}, CLI_TRACE_CHART_SECTIONS},
    .run = run_histogram,
};

static const cli_option outlier_options[] = {
    {"by", "least-idle|most-idle|overhead|regions|grain|clusters",
     "the criterion (default: least-idle)", .choice = &given.by},
    {"count", "N", "how many (default: a tenth of the ranks, or 20 of more than 256)",
     .integer = &given.count, .least = 1, .most = 100000},
    {"clusters", "K", "for --by clusters (default: 5)", .integer = &given.clusters, .least = 1,
     .most = 100},
    {"seed", "N", "of the clustering's random start (default: 1)", .integer = &given.seed,
     .most = G_MAXINT},
    {0},
};

static bool run_outliers(GPtrArray *operands, tr_notes *notes, GError **error)
{
    tr_outlier_opts opts = {(tr_outlier_criterion)given.by, given.count, given.clusters,
                            given.seed};
    g_auto(cli_trace_input) in = {0};
    return cli_open_trace(&in, operands, true, notes, error) &&
           cli_show_exhibit(tr_trace_outliers(&in.excerpt, opts, error), error);
}

const cli_command cli_trace_outliers = {
    .name = "trace outliers",
    .operands = "TRACE",
    .summary = "Find the few ranks that stand out, and compare them with the others.",
    .examples = "  treering trace outliers logs/ --by clusters --count 8 -o outliers.svg\n",
    .draws = true,
    .sections = {{"Outliers", outlier_options}, CLI_TRACE_CHART_SECTIONS},
    .run = run_outliers,
};

static const cli_option message_options[] = {
    {"over-time", NULL, "the traffic in each interval of time", .flag = &given.over_time},
    INTERVALS_OPTION,
    CLI_ROWS_OPTION,
    {0},
};

static bool run_messages(GPtrArray *operands, tr_notes *notes, GError **error)
{
    bool is_over_time = given.over_time || given.intervals > 0;
    if (is_over_time && cli_output.top >= 0)
        return tr_fail(
            error, TR_ERROR_USAGE,
            "--top ranks pairs of ranks; --intervals says how many rows there are over time");
    g_auto(cli_trace_input) in = {0};
    return cli_open_trace(&in, operands, true, notes, error) &&
           cli_show_exhibit(is_over_time ? tr_trace_traffic(&in.excerpt, intervals(), error)
                                         : tr_trace_messages(&in.excerpt, MAX_ROWS / 2, error),
                            error);
}

const cli_command cli_trace_messages = {
    .name = "trace messages",
    .operands = "TRACE",
    .summary = "Show who sends how much to whom, or when.",
    .examples = "  treering trace messages scorep-run/ -o matrix.svg\n"
                "  treering trace messages scorep-run/ --over-time\n",
    .draws = true,
    .sections = {{"Messages", message_options},
                 CLI_TRACE_SECTIONS,
                 {"Chart over time", cli_chart_options}},
    .run = run_messages,
};
