/* The typed functions. Each fills a request through its op's table of options, so a value is
 * checked as on the command line, and then runs the op. */
#include <treering/history.h>
#include <treering/model.h>
#include <treering/scaling.h>
#include <treering/select.h>
#include <treering/trace.h>

#include "api/api.h"
#include "base/number.h"
#include "ops/core/parse.h"
#include "ops/ops.h"

/* After the first error, every step does nothing. */
typedef struct {
    api_call call;
    tr_request *request;
} question;

static question begin(tr_context *context, void *options, size_t size, const void *given)
{
    question q = {api_begin(context)};
    api_copy_options(options, size, given, q.call.error ? NULL : &q.call.error);
    return q;
}

/* The entry of `words` for a value of an enum. */
#define WORD_FOR(q, words, value) word_for(q, words, G_N_ELEMENTS(words), value)
static const char *word_for(question *q, const char *const *words, size_t count, unsigned value)
{
    if (value >= count && !q->call.error)
        g_set_error(&q->call.error, TR_ERROR, TR_ERROR_USAGE, "%d is no value of its enum",
                    (int)value);
    return words[value < count ? value : 0];
}

static void choose_op(question *q, const char *name)
{
    q->request = tr_request_new(tr_find_op(name, NULL));
    q->request->serves_all_forms = true;
}

static void set_text(question *q, const char *option, const char *text)
{
    if (text && !q->call.error)
        tr_set_option(q->request, option, text, &q->call.error);
}

static void set_flag(question *q, const char *option, bool flag)
{
    set_text(q, option, flag ? "" : NULL);
}

static void set_number(question *q, const char *option, double number)
{
    if (number != 0)
        set_text(q, option, tr_number_exact(number).text);
}

static void set_list(question *q, const char *option, const char *const *texts)
{
    for (; texts && *texts; texts++)
        set_text(q, option, *texts);
}

static void set_values(question *q, tr_view view, tr_reduce reduce)
{
    static const char *const VIEWS[] = {NULL, "inclusive", "exclusive"};
    static const char *const REDUCTIONS[] = {"mean", "sum", "min", "max"};
    const char *flag = WORD_FOR(q, VIEWS, view);
    set_flag(q, flag, flag);
    set_text(q, "reduce", WORD_FOR(q, REDUCTIONS, reduce));
}

static void add_paths(question *q, const char *const *paths, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(q->request->inputs, (char *)tr_request_keep(q->request, paths[i]));
}

static void add_study(question *q, const tr_study *study, const bool *runs, const bool *nodes)
{
    tr_held_study held = {"(study)", study, runs, nodes};
    g_array_append_val(q->request->held, held);
    g_ptr_array_add(q->request->inputs, (char *)held.word);
}

static tr_status ask(question *q, tr_analysis **out, tr_error *err)
{
    g_autoptr(tr_analysis) analysis = tr_analysis_new(q->request);
    if (!q->call.error && tr_analysis_run(analysis, &q->call.error))
        tr_tell_notes(q->request, q->request->notes);
    tr_status status = api_end(&q->call, err);
    *out = status == TR_OK ? g_steal_pointer(&analysis) : NULL;
    return status;
}

static tr_status ask_for_study(question *q, tr_study **out, tr_error *err)
{
    g_autoptr(tr_analysis) analysis = NULL;
    tr_status status = ask(q, &analysis, err);
    *out = analysis ? tr_take_study(analysis) : NULL;
    return status;
}

tr_status tr_study_load(tr_study **out, tr_context *context, const char *const *paths, size_t count,
                        unsigned flags, tr_error *err)
{
    question q = {api_begin(context)};
    choose_op(&q, "read");
    add_paths(&q, paths, count);
    set_flag(&q, "keep-ranks", flags & TR_READ_KEEP_RANKS);
    return ask_for_study(&q, out, err);
}

tr_status tr_study_read(tr_study **out, const char *const *paths, size_t count, unsigned flags,
                        tr_error *err)
{
    return tr_study_load(out, NULL, paths, count, flags, err);
}

tr_status tr_study_select(tr_study **out, tr_context *context, const tr_study *study,
                          const tr_select_options *options, tr_error *err)
{
    static const char *const DROPPED[] = {"hide", "discard", "parent"};
    tr_select_options o;
    question q = begin(context, &o, sizeof o, options);
    choose_op(&q, "read");
    add_study(&q, study, o.runs, o.nodes);
    set_list(&q, "where", o.where);
    set_list(&q, "rename", o.renames);
    set_list(&q, "root", o.roots);
    set_list(&q, "derive", o.derive);
    set_list(&q, "filter", o.filters);
    set_list(&q, "query", o.queries);
    set_values(&q, TR_VIEW_STORED, o.reduce);
    set_text(&q, "dropped", WORD_FOR(&q, DROPPED, o.dropped));
    return ask_for_study(&q, out, err);
}

tr_status tr_study_scaling(tr_analysis **out, tr_context *context, const tr_study *study,
                           const tr_scaling_options *options, tr_error *err)
{
    static const char *const KINDS[] = {NULL, "strong", "weak", "throughput", "compare"};
    tr_scaling_options o;
    question q = begin(context, &o, sizeof o, options);
    choose_op(&q, "scaling");
    add_study(&q, study, NULL, NULL);
    set_text(&q, "scaling", WORD_FOR(&q, KINDS, o.kind));
    set_text(&q, "metric", o.metric);
    set_values(&q, o.view, o.reduce);
    set_text(&q, "better", o.better);
    set_text(&q, "ideal", o.ideal);
    set_list(&q, "xaxis-parameter", o.x_keys);
    set_list(&q, "group-by", o.group_by);
    set_list(&q, "ignore-key", o.ignored_keys);
    set_text(&q, "baseline", o.baseline);
    set_text(&q, "resource", o.resource);
    set_text(&q, "work", o.work);
    return ask(&q, out, err);
}

tr_status tr_study_model(tr_analysis **out, tr_context *context, const tr_study *study,
                         const tr_model_options *options, tr_error *err)
{
    tr_model_options o;
    question q = begin(context, &o, sizeof o, options);
    choose_op(&q, "model");
    add_study(&q, study, NULL, NULL);
    set_list(&q, "metric", o.metrics);
    set_values(&q, o.view, o.reduce);
    set_list(&q, "parameter", o.parameters);
    set_list(&q, "group-by", o.group_by);
    set_list(&q, "ignore-key", o.ignored_keys);
    set_list(&q, "predict", o.predict);
    set_text(&q, "method", o.as_extrap ? "extrap" : NULL);
    set_number(&q, "terms", o.terms);
    set_text(&q, "expect", o.expect);
    set_flag(&q, "advise", o.advise);
    return ask(&q, out, err);
}

tr_status tr_trace_analyse(tr_analysis **out, tr_context *context, const char *const *paths,
                           size_t count, const tr_trace_options *options, tr_error *err)
{
    static const char *const VIEWS[] = {
        "trace",           "trace info",          "trace flat",
        "trace timeline",  "trace time-profile",  "trace usage",
        "trace histogram", "trace outliers",      "trace messages",
        "trace waits",     "trace critical-path", "trace efficiency",
        "trace gpu",       "trace causes",        "trace what-if"};
    tr_trace_options o;
    question q = begin(context, &o, sizeof o, options);
    choose_op(&q, WORD_FOR(&q, VIEWS, o.view));
    add_paths(&q, paths, count);
    set_number(&q, "from", o.from_s);
    set_number(&q, "to", o.to_s);
    set_text(&q, "ranks", o.ranks);
    set_flag(&q, "keep-clocks", o.keep_clocks);
    set_flag(&q, "partial", o.partial);
    set_number(&q, "intervals", o.intervals);
    set_number(&q, "columns", o.columns);
    set_text(&q, "of", o.of);
    set_text(&q, "by", o.by);
    set_flag(&q, "completion", o.completion);
    set_list(&q, "region", o.regions);
    set_number(&q, "speedup", o.speedup);
    return ask(&q, out, err);
}

tr_status tr_history_analyse(tr_analysis **out, tr_context *context, const char *const *sources,
                             size_t count, const tr_history_options *options, tr_error *err)
{
    static const char *const VIEWS[] = {"history changes", "history export", "history plot",
                                        "history site"};
    tr_history_options o;
    question q = begin(context, &o, sizeof o, options);
    choose_op(&q, WORD_FOR(&q, VIEWS, o.view));
    add_paths(&q, sources, count);
    set_text(&q, "branch", o.branch);
    set_list(&q, "benchmark", o.benchmarks);
    set_list(&q, "region", o.regions);
    set_list(&q, "metric", o.metrics);
    set_list(&q, "where", o.where);
    set_list(&q, "ignore-key", o.ignored_keys);
    set_flag(&q, "no-regions", o.no_regions);
    set_flag(&q, "provisional", o.provisional);
    g_autofree char *percent = g_strconcat(tr_number_exact(100 * o.min_change).text, "%", NULL);
    set_text(&q, "min-change", o.min_change != 0 ? percent : NULL);
    return ask(&q, out, err);
}
