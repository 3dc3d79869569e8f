#include "ops/inputs/trace.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "formats/trace/open.h"
#include "ops/core/parse.h"
#include "ops/inputs/study.h"

const tr_option tr_excerpt_section[] = {
    {"from", "TIME", "start this long after the first event: 1.5, or 1500ms",
     TR_FIELD(tr_excerpt_options, from)},
    {"to", "TIME", "end this long after the first event", TR_FIELD(tr_excerpt_options, to)},
    {"ranks", "LIST", "only these ranks: 0-3,8 or 0-63:8", TR_FIELD(tr_excerpt_options, ranks)},
    {"keep-clocks", NULL, "do not align the ranks' clocks",
     TR_FIELD(tr_excerpt_options, keep_clocks)},
    {0},
};

const tr_option tr_trace_reading_section[] = {
    TR_PARTIAL_OPTION,
    {0},
};

bool tr_names_excerpt(const tr_request *r)
{
    return tr_first_given(r, tr_excerpt_section);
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

static bool choose_ranks(const tr_trace *trace, const char *list, bool *chosen, GError **error)
{
    tr_str rest = tr_str_of(list);
    do {
        if (!choose_range(trace, tr_str_take_until(&rest, ','), chosen, error))
            return false;
    } while (rest.size > 0);
    return true;
}

static tr_trace *open_files(const tr_request *r, const GPtrArray *paths, GError **error)
{
    const char *fault = paths->len == 0 ? "no input; name a trace, or its folder" : NULL;
    for (size_t i = 0; i < paths->len; i++)
        if (tr_held_study_of(r, paths->pdata[i]))
            fault = "a study has no events; name the trace's files";
    if (fault) {
        g_set_error_literal(error, TR_ERROR, TR_ERROR_USAGE, fault);
        return NULL;
    }
    g_autoptr(GError) failure = NULL;
    g_autoptr(tr_trace) trace =
        tr_trace_open((const char *const *)paths->pdata, paths->len, r->study.partial, &failure);
    return tr_team_agree(r->team, failure, error) ? g_steal_pointer(&trace) : NULL;
}

bool tr_open_trace(tr_analysis *a, const tr_excerpt_options *o, const GPtrArray *paths,
                   tr_trace_need need, tr_trace_input *input, GError **error)
{
    const tr_request *r = a->request;
    double from_s = NAN, to_s = NAN;
    if (!tr_parse_time("from", o->from, &from_s, error) ||
        !tr_parse_time("to", o->to, &to_s, error))
        return false;
    if (from_s >= to_s)
        return tr_fail(error, TR_ERROR_USAGE, "--from has to be before --to");
    tr_trace *trace = tr_keep(a, open_files(r, paths, error), tr_trace_free);
    if (!trace)
        return false;
    if (need != TR_NEEDS_EVENTS_LATER)
        tr_keep_for_run(a, trace, tr_trace_close);
    bool *ranks = o->ranks ? tr_keep(a, g_new0(bool, trace->ranks->len), g_free) : NULL;
    if (o->ranks && !choose_ranks(trace, o->ranks, ranks, error))
        return false;
    *input = (tr_trace_input){
        .excerpt = {trace, r->team, .window = TR_ALL_TIME, .span = {0, -1}, .notes = r->notes}};
    if (need != TR_NEEDS_TRACKS || o->from || o->to) {
        input->survey = tr_keep(a, tr_survey_new(trace, r->team, o->keep_clocks, r->notes, error),
                                tr_survey_free);
        if (!input->survey)
            return false;
        input->excerpt = input->survey->whole;
    }
    input->excerpt.ranks = ranks;
    return tr_excerpt_narrow(&input->excerpt, from_s, to_s, error);
}

bool tr_are_traces(const tr_request *r, const GPtrArray *inputs)
{
    for (size_t i = 0; i < inputs->len; i++)
        if (tr_held_study_of(r, inputs->pdata[i]) || !tr_is_trace(inputs->pdata[i]))
            return false;
    return inputs->len > 0;
}
