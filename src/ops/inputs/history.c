#include "ops/inputs/history.h"

#include "analysis/history/tracks.h"
#include "ops/inputs/study.h"
#include "store/read.h"

const tr_option tr_history_section[] = {
    TR_BRANCH_OPTION(TR_FIELD(tr_query_options, branch)),
    TR_BENCHMARK_OPTION(TR_FIELD(tr_query_options, benchmarks)),
    {"region", "PATTERN", "only the regions of this name; repeatable",
     TR_FIELD(tr_query_options, regions)},
    {"no-regions", NULL, "only whole runs", TR_FIELD(tr_query_options, whole_only)},
    {"metric", "NAME", "this metric, or '*' (default: the main time and the figures); repeatable",
     'm', TR_FIELD(tr_query_options, metrics)},
    {"where", "KEY=VALUE",
     "only runs with this machine, branch or setting; also != < <= > >= ~; repeatable",
     TR_FIELD(tr_query_options, where)},
    {"ignore-key", "KEY", "let runs that differ in this setting form one history; repeatable",
     TR_FIELD(tr_query_options, ignored_keys)},
    {"better", "[NAME=]lower|higher",
     "which way a metric improves, if its name and unit do not tell; repeatable",
     TR_FIELD(tr_query_options, better)},
    TR_DECIMAL_OPTION,
    {"provisional", NULL, "take runs of pull requests and of uncommitted changes too",
     TR_FIELD(tr_query_options, provisional)},
    {0},
};

tr_history *tr_load_history(tr_analysis *a, const tr_query_options *o, bool keep_repeats,
                            GError **error)
{
    return tr_load_history_from(a, a->request->inputs, o, keep_repeats, error);
}

tr_history *tr_load_history_from(tr_analysis *a, const GPtrArray *inputs, const tr_query_options *o,
                                 bool keep_repeats, GError **error)
{
    tr_request *r = a->request;
    tr_split_keys(r, o->ignored_keys, NULL);
    tr_history_query query = {o->benchmarks, o->regions,      o->metrics,
                              o->where,      o->ignored_keys, o->better,
                              o->whole_only, o->provisional,  keep_repeats};
    if (inputs->len == 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "name a store, or files of results");
        return NULL;
    }
    if (!tr_check_directions(o->better, error))
        return NULL;
    tr_profile_loader loader = tr_op_has_section(r->op, tr_reading_section)
                                   ? tr_request_loader(r)
                                   : (tr_profile_loader){.decimal_mark = tr_decimal_mark(r)};
    tr_ledger *ledger = tr_read_ledger(inputs, o->branch, loader, r->notes, error);
    return ledger ? tr_keep(a, tr_history_new(ledger, &query, r->notes, error), tr_history_free)
                  : NULL;
}
