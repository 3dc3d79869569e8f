#include "analysis/history/views.h"
#include "base/text.h"
#include "ops/inputs/history.h"

typedef struct {
    tr_query_options query;
    const char *min_change;
    bool with_unconfirmed;
} options;

typedef struct {
    const tr_history *history;
    tr_step_filter filter;
} result;

static const tr_option own_options[] = {
    TR_MIN_CHANGE_OPTION,
    {"unconfirmed", NULL, "list the latest commits too, where they look off",
     TR_OWN(with_unconfirmed)},
    {0},
};

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    made->filter = (tr_step_filter){0, o->with_unconfirmed};
    if (!tr_parse_percent("min-change", o->min_change, &made->filter.least, error))
        return false;
    made->history = tr_load_history(a, &o->query, false, error);
    return made->history;
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    const tr_history *history = made->history;
    g_autoptr(tr_table) table =
        tr_changes_table(history, made->filter, tr_output_is_for_people(out), out->notes);
    size_t steps = tr_table_rows(table);
    tr_output_line(out, "%zu step%s in %u series over %u commit%s", steps, tr_plural(steps),
                   history->tracks->len, history->commits->len, tr_plural(history->commits->len));
    if (steps > 0 || !tr_output_is_for_people(out))
        tr_output_table(out, table);
    return true;
}

const tr_op tr_op_history_changes = {
    .name = "history changes",
    .operands = "STORE | FILE...",
    .summary = "Find the commits at which a benchmark or a region stepped.",
    .examples = "  treering history changes ~/results --min-change 3%\n"
                "  treering history changes history.csv --format json\n",
    .sections = {{"Steps", own_options}, TR_HISTORY_SECTION, {"Output", tr_output_section}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
};
