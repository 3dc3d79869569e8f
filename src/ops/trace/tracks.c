/* The views that read each track by itself. */
#include "analysis/trace/views.h"
#include "base/number.h"
#include "ops/core/parse.h"
#include "ops/trace/views.h"
#include "render/text/wrap.h"

typedef struct {
    tr_excerpt_options excerpt;
    int intervals, columns, arrows, bins, count, clusters, seed;
    tr_histogram_kind of;
    tr_outlier_criterion by;
    const char *least, *width;
    bool over_time;
} options;

enum { MAX_ROWS = 256, MAX_TEXT_ROWS = 64 };

/* A view that is coarser in a terminal than in a file or a picture. */
typedef tr_exhibit *sized_view(const tr_request *r, const tr_excerpt *excerpt, bool is_coarse,
                               GError **error);

/* The trace may be gone by the time that another form is wanted, so both sizes are made now. */
static bool run_sized(tr_analysis *a, sized_view *make, bool has_two_sizes, GError **error)
{
    const tr_request *r = a->request;
    tr_view_result *made = a->result;
    bool is_coarse = tr_is_for_people(tr_request_format(r)) && !r->is_drawn;
    bool needs_both = has_two_sizes && r->serves_all_forms;
    tr_trace_input in;
    if (!tr_open_view(a, &in, error))
        return false;
    if (is_coarse || needs_both) {
        made->coarse = tr_keep(a, make(r, &in.excerpt, true, error), tr_exhibit_free);
        if (!made->coarse)
            return false;
    }
    return (is_coarse && !needs_both) || tr_keep_exhibit(a, make(r, &in.excerpt, false, error));
}

static size_t intervals(const options *o, bool is_coarse)
{
    return o->intervals > 0 ? (size_t)o->intervals : is_coarse ? 20 : 100;
}

// clang-format off
#define INTERVALS_OPTION {"intervals", "N", "how many (default: 100, and 20 as text)", TR_OWN(intervals), .min = 1, .max = 100000}
// clang-format on

static const tr_option rows_options[] = {TR_ROWS_OPTION, {0}};

static bool run_info(G_GNUC_UNUSED tr_request *r, tr_analysis *a, GError **error)
{
    tr_trace_input in;
    return tr_open_view(a, &in, error) &&
           tr_keep_exhibit(a, tr_trace_info(&in.excerpt, in.survey, error));
}

const tr_op tr_op_trace_info = {
    .name = "trace info",
    .operands = "TRACE",
    .summary = "Count the ranks, events, messages and repairs.",
    .examples = "  treering trace info scorep-run/\n",
    .sections = {TR_TRACE_SECTIONS},
    .options_size = sizeof(options),
    .run = run_info,
    TR_TABLE_VIEW,
};

static bool run_flat(tr_request *r, tr_analysis *a, GError **error)
{
    tr_trace_input in;
    if (!tr_open_trace(a, r->options, r->inputs, TR_NEEDS_TRACKS, &in, error))
        return false;
    in.excerpt.skips_markers = false;
    tr_play_counts counts;
    tr_exhibit *exhibit = tr_trace_flat(&in.excerpt, &counts, error);
    if (!in.survey)
        tr_note_reading(in.excerpt.trace, &counts, r->notes);
    return tr_keep_exhibit(a, exhibit);
}

const tr_op tr_op_trace_flat = {
    .name = "trace flat",
    .operands = "TRACE",
    .summary = "Sum the calls and the time of each region.",
    .examples = "  treering trace flat scorep-run/ --from 2 --to 2.5 --ranks 0-7\n",
    .sections = {{"Table", rows_options}, TR_TRACE_CHART_SECTIONS},
    .options_size = sizeof(options),
    .run = run_flat,
    TR_DRAWN_VIEW,
};

static const tr_option timeline_options[] = {
    {"columns", "N", "the resolution (default: 720, and 80 as text)", TR_OWN(columns), .min = 1,
     .max = 10000},
    {"arrows", "N", "draw at most N messages (default: 300)", TR_OWN(arrows), .usual = 300,
     .max = 100000},
    {0},
};

static tr_exhibit *make_timeline(const tr_request *r, const tr_excerpt *excerpt, bool is_coarse,
                                 GError **error)
{
    const options *o = r->options;
    enum { LABEL_WIDTH = 12 };
    size_t width = tr_output_width(r->destination.stream, TR_USUAL_WIDTH);
    size_t usual_columns = !is_coarse ? 720 : width > 0 ? width - LABEL_WIDTH : TR_USUAL_WIDTH;
    bool has_arrows = !is_coarse && (r->is_drawn || r->serves_all_forms);
    tr_timeline_size size = {o->columns > 0 ? (size_t)o->columns : usual_columns,
                             is_coarse ? MAX_TEXT_ROWS : MAX_ROWS,
                             has_arrows ? (size_t)o->arrows : 0};
    return tr_trace_timeline(excerpt, size, error);
}

static bool run_timeline(G_GNUC_UNUSED tr_request *r, tr_analysis *a, GError **error)
{
    return run_sized(a, make_timeline, true, error);
}

const tr_op tr_op_trace_timeline = {
    .name = "trace timeline",
    .operands = "TRACE",
    .summary = "Draw a row for each rank, with arrows for messages.",
    .examples = "  treering trace timeline scorep-run/ --from 1.2 --to 1.3 -o timeline.svg\n",
    .sections = {{"Timeline", timeline_options}, TR_TRACE_SECTIONS},
    .options_size = sizeof(options),
    .run = run_timeline,
    TR_DRAWN_VIEW,
};

static const tr_option time_profile_options[] = {INTERVALS_OPTION, {0}};

static tr_exhibit *make_time_profile(const tr_request *r, const tr_excerpt *excerpt, bool is_coarse,
                                     GError **error)
{
    return tr_trace_time_profile(excerpt, intervals(r->options, is_coarse), error);
}

static bool run_time_profile(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    return run_sized(a, make_time_profile, o->intervals == 0, error);
}

const tr_op tr_op_trace_time_profile = {
    .name = "trace time-profile",
    .operands = "TRACE",
    .summary = "Show what all ranks together do in each interval of time.",
    .examples = "  treering trace time-profile logs/ -o phases.svg\n",
    .sections = {{"Intervals", time_profile_options}, TR_TRACE_CHART_SECTIONS},
    .options_size = sizeof(options),
    .run = run_time_profile,
    TR_DRAWN_VIEW,
};

static bool run_usage(G_GNUC_UNUSED tr_request *r, tr_analysis *a, GError **error)
{
    tr_trace_input in;
    return tr_open_view(a, &in, error) && tr_keep_exhibit(a, tr_trace_usage(&in.excerpt, error));
}

const tr_op tr_op_trace_usage = {
    .name = "trace usage",
    .operands = "TRACE",
    .summary = "Show how each rank divides its time.",
    .examples = "  treering trace usage logs/ -o usage.svg\n",
    .sections = {TR_TRACE_CHART_SECTIONS},
    .options_size = sizeof(options),
    .run = run_usage,
    TR_DRAWN_VIEW,
};

static const tr_option histogram_options[] = {
    {"of", "durations|time|sizes|idle",
     "calls by duration (the default), their time, messages by size, or ranks by percent idle",
     TR_OWN(of)},
    {"width", "W", "equal bins of this time, bytes or percent (default: bins that grow)",
     TR_OWN(width)},
    {"min", "X", "leave out smaller values; equal bins start here", TR_OWN(least)},
    {"bins", "N", "equal bins before the one for all larger values (default: 100)", TR_OWN(bins),
     .min = 1, .max = 100000},
    {0},
};

static bool parse_amount(const options *o, const char *option, const char *text, double *value,
                         GError **error)
{
    if (!text)
        return true;
    if (o->of == TR_HISTOGRAM_DURATIONS || o->of == TR_HISTOGRAM_TIME)
        return tr_parse_time(option, text, value, error);
    return (tr_parse_number(tr_str_of(text), value) && *value >= 0) ||
           tr_fail(error, TR_ERROR_USAGE, "--%s takes a number of %s, not '%s'", option,
                   o->of == TR_HISTOGRAM_SIZES ? "bytes" : "percent", text);
}

static bool run_histogram(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    tr_histogram_opts opts = {o->of, .bins = o->bins > 0 ? (size_t)o->bins : 100};
    if (!parse_amount(o, "min", o->least, &opts.least, error) ||
        !parse_amount(o, "width", o->width, &opts.width, error))
        return false;
    if ((o->width || o->bins > 0) && opts.width == 0)
        return tr_fail(error, TR_ERROR_USAGE, "equal bins need a --width above 0");
    tr_trace_input in;
    return tr_open_view(a, &in, error) &&
           tr_keep_exhibit(a, tr_trace_histogram(&in.excerpt, opts, error));
}

const tr_op tr_op_trace_histogram = {
    .name = "trace histogram",
    .operands = "TRACE",
    .summary = "Count calls by duration, messages by size, or ranks by idleness.",
    .examples = "  treering trace histogram logs/ --width 100us --bins 50\n"
                "  treering trace histogram scorep-run/ --of sizes -o sizes.svg\n",
    .sections = {{"Bins", histogram_options}, TR_TRACE_CHART_SECTIONS},
    .options_size = sizeof(options),
    .run = run_histogram,
    TR_DRAWN_VIEW,
};

static const tr_option outlier_options[] = {
    {"by", "least-idle|most-idle|overhead|regions|grain|clusters",
     "the criterion (default: least-idle)", TR_OWN(by)},
    {"count", "N", "how many (default: a tenth of the ranks, or 20 of more than 256)",
     TR_OWN(count), .min = 1, .max = 100000},
    {"clusters", "K", "for --by clusters (default: 5)", TR_OWN(clusters), .usual = 5, .min = 1,
     .max = 100},
    {"seed", "N", "of the clustering's random start (default: 1)", TR_OWN(seed), .usual = 1,
     .max = G_MAXINT},
    {0},
};

static bool run_outliers(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    tr_outlier_opts opts = {o->by, o->count, o->clusters, o->seed};
    tr_trace_input in;
    return tr_open_view(a, &in, error) &&
           tr_keep_exhibit(a, tr_trace_outliers(&in.excerpt, opts, error));
}

const tr_op tr_op_trace_outliers = {
    .name = "trace outliers",
    .operands = "TRACE",
    .summary = "Find the few ranks that stand out, and compare them with the others.",
    .examples = "  treering trace outliers logs/ --by clusters --count 8 -o outliers.svg\n",
    .sections = {{"Outliers", outlier_options}, TR_TRACE_CHART_SECTIONS},
    .options_size = sizeof(options),
    .run = run_outliers,
    TR_DRAWN_VIEW,
};

static const tr_option message_options[] = {
    {"over-time", NULL, "the traffic in each interval of time", TR_OWN(over_time)},
    INTERVALS_OPTION,
    TR_ROWS_OPTION,
    {0},
};

static tr_exhibit *make_traffic(const tr_request *r, const tr_excerpt *excerpt, bool is_coarse,
                                GError **error)
{
    return tr_trace_traffic(excerpt, intervals(r->options, is_coarse), error);
}

static bool run_messages(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    bool is_over_time = o->over_time || o->intervals > 0;
    if (is_over_time && r->output.top >= 0)
        return tr_fail(
            error, TR_ERROR_USAGE,
            "--top ranks pairs of ranks; --intervals says how many rows there are over time");
    if (is_over_time)
        return run_sized(a, make_traffic, o->intervals == 0, error);
    tr_trace_input in;
    return tr_open_view(a, &in, error) &&
           tr_keep_exhibit(a, tr_trace_messages(&in.excerpt, MAX_ROWS / 2, error));
}

const tr_op tr_op_trace_messages = {
    .name = "trace messages",
    .operands = "TRACE",
    .summary = "Show who sends how much to whom, or when.",
    .examples = "  treering trace messages scorep-run/ -o matrix.svg\n"
                "  treering trace messages scorep-run/ --over-time\n",
    .sections = {{"Messages", message_options},
                 TR_TRACE_SECTIONS,
                 {"Chart over time", tr_chart_section}},
    .options_size = sizeof(options),
    .run = run_messages,
    TR_DRAWN_VIEW,
};
