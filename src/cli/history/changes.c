#include "analysis/history/views.h"
#include "base/text.h"
#include "cli/history/query.h"

static bool with_unconfirmed;

static const cli_option options[] = {
    CLI_MIN_CHANGE_OPTION,
    {"unconfirmed", NULL, "list the latest commits too, where they look off",
     .flag = &with_unconfirmed},
    {0},
};

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    tr_step_filter filter = {0, with_unconfirmed};
    if (!cli_parse_percent("min-change", cli_min_change, &filter.least, error))
        return false;
    g_autoptr(tr_history) history = cli_load_history(inputs, false, notes, error);
    if (!history)
        return false;
    g_autoptr(tr_table) table = tr_changes_table(history, filter, cli_is_for_people(), notes);
    size_t steps = tr_table_rows(table);
    cli_page page = cli_page_open();
    tr_render_caption(page.sink, page.style, "%zu step%s in %u series over %u commit%s", steps,
                      tr_plural(steps), history->tracks->len, history->commits->len,
                      tr_plural(history->commits->len));
    if (steps > 0 || !cli_page_is_for_people(page))
        tr_render_table(page.sink, table, page.style);
    return cli_page_close(page, error);
}

const cli_command cli_history_changes = {
    .name = "history changes",
    .operands = "STORE | FILE...",
    .summary = "Find the commits at which a benchmark or a region stepped.",
    .examples = "  treering history changes ~/results --min-change 3%\n"
                "  treering history changes history.csv --format json\n",
    .sections = {{"Steps", options},
                 {"Selection", cli_history_options},
                 {"Output", cli_output_options}},
    .run = run,
};
