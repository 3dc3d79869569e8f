#include "cli/trace/input.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "cli/input.h"
#include "data/profile/metric.h"
#include "formats/trace/open.h"

const tr_team *cli_team;

static struct {
    const char *from, *to, *ranks;
    bool keep_clocks;
} given;

const cli_option cli_excerpt_options[] = {
    {"from", "TIME", "start this long after the first event: 1.5, or 1500ms", .text = &given.from},
    {"to", "TIME", "end this long after the first event", .text = &given.to},
    {"ranks", "LIST", "only these ranks: 0-3,8 or 0-63:8", .text = &given.ranks},
    {"keep-clocks", NULL, "do not align the ranks' clocks", .flag = &given.keep_clocks},
    {0},
};

const cli_option cli_trace_reading_options[] = {
    CLI_PARTIAL_OPTION,
    {0},
};

bool cli_names_excerpt(void)
{
    return given.from || given.to || given.ranks || given.keep_clocks;
}

bool cli_parse_time(const char *option, const char *text, double *seconds, GError **error)
{
    *seconds = NAN;
    if (!text)
        return true;
    const char *unit = tr_scan_number(text, text + strlen(text), seconds);
    unit = unit ? unit + strspn(unit, " ") : NULL;
    *seconds *= !unit ? NAN : *unit ? tr_unit_seconds(unit) : 1;
    return (unit && (!*unit || tr_unit_seconds(unit) > 0) && isfinite(*seconds) && *seconds >= 0) ||
           tr_fail(error, TR_ERROR_USAGE, "--%s takes a time such as 1.5, 20ms or 300us, not '%s'",
                   option, text);
}

static bool parse_count(tr_str text, double *value)
{
    return tr_parse_number(tr_str_trim(text), value) && *value >= 0 && *value == floor(*value) &&
           *value < 1e15;
}

/* FIRST, FIRST-LAST or FIRST-LAST:STRIDE. Each has to name at least one rank of the trace. */
static bool choose_range(const tr_trace *trace, tr_str item, bool *chosen, GError **error)
{
    tr_str stride_text = item, last_text = tr_str_take_until(&stride_text, ':');
    bool is_range = memchr(last_text.at, '-', last_text.size);
    tr_str first_text = tr_str_take_until(&last_text, '-');
    double first = 0, last = 0, stride = 1;
    if (!parse_count(first_text, &first) ||
        !parse_count(is_range ? last_text : first_text, &last) ||
        (stride_text.size > 0 && !parse_count(stride_text, &stride)) || stride < 1 || last < first)
        return tr_fail(error, TR_ERROR_USAGE,
                       "--ranks takes a list such as 0-3,8 or 0-63:8, not '%.*s'",
                       TR_STR_ARG(item));
    bool any = false;
    for (uint32_t r = 0; r < trace->ranks->len; r++) {
        double rank = (double)tr_trace_rank(trace, r);
        bool fits = rank >= first && rank <= last && fmod(rank - first, stride) == 0;
        chosen[r] |= fits;
        any |= fits;
    }
    return any || tr_fail(error, TR_ERROR_USAGE,
                          "the trace has no rank %.*s; its ranks go from %" PRId64 " to %" PRId64,
                          TR_STR_ARG(item), tr_trace_rank(trace, 0),
                          tr_trace_rank(trace, trace->ranks->len - 1));
}

static bool choose_ranks(cli_trace_input *input, GError **error)
{
    if (!given.ranks)
        return true;
    input->ranks = g_new0(bool, input->trace->ranks->len);
    tr_str rest = tr_str_of(given.ranks);
    do {
        if (!choose_range(input->trace, tr_str_take_until(&rest, ','), input->ranks, error))
            return false;
    } while (rest.size > 0);
    return true;
}

bool cli_open_trace(cli_trace_input *input, const GPtrArray *operands, bool needs_survey,
                    tr_notes *notes, GError **error)
{
    double from_s = NAN, to_s = NAN;
    if (!cli_parse_time("from", given.from, &from_s, error) ||
        !cli_parse_time("to", given.to, &to_s, error))
        return false;
    if (from_s >= to_s)
        return tr_fail(error, TR_ERROR_USAGE, "--from has to be before --to");
    if (operands->len == 0)
        return tr_fail(error, TR_ERROR_USAGE, "no input; name a trace, or its folder");
    for (size_t i = 0; i < operands->len; i++)
        if (cli_is_study(operands->pdata[i]))
            return tr_fail(error, TR_ERROR_USAGE, "a study has no events; name the trace's files");
    g_autoptr(GError) failure = NULL;
    input->trace =
        tr_trace_open((const char *const *)operands->pdata, operands->len, cli.partial, &failure);
    if (!tr_team_agree(cli_team, failure, error) || !choose_ranks(input, error))
        return false;
    input->excerpt = (tr_excerpt){input->trace, cli_team, .window = TR_ALL_TIME, .span = {0, -1},
                                  .notes = notes};
    if (needs_survey || given.from || given.to) {
        input->survey = tr_survey_new(input->trace, cli_team, given.keep_clocks, notes, error);
        if (!input->survey)
            return false;
        input->excerpt = input->survey->whole;
    }
    input->excerpt.ranks = input->ranks;
    return tr_excerpt_narrow(&input->excerpt, from_s, to_s, error);
}

void cli_trace_input_clear(cli_trace_input *input)
{
    g_clear_pointer(&input->survey, tr_survey_free);
    g_clear_pointer(&input->trace, tr_trace_free);
    g_clear_pointer(&input->ranks, g_free);
}

bool cli_are_traces(const GPtrArray *operands)
{
    for (size_t i = 0; i < operands->len; i++)
        if (cli_is_study(operands->pdata[i]) || !tr_is_trace(operands->pdata[i]))
            return false;
    return operands->len > 0;
}
