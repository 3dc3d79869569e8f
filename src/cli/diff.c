#include "base/text.h"
#include "cli/commands.h"
#include "cli/sides.h"

enum { USUAL_ROWS = 20 };

static const cli_option options[] = {CLI_TOP_OPTION, {0}};

static bool run(GPtrArray *operands, tr_notes *notes, GError **error)
{
    g_auto(cli_sides) loaded = {0};
    tr_measure measure;
    cli_read_only(NULL);
    if (!cli_load_sides(&loaded, operands, notes, error) ||
        !cli_measure(loaded.study, TR_VIEW_EXCLUSIVE, &measure, notes, error) ||
        !tr_measure_require(&measure, loaded.study, error))
        return false;
    tr_sides sides = {.old = loaded.old, .new = loaded.new};
    g_autoptr(tr_table) table = tr_diff_table(loaded.study, sides, &measure, cli_top(USUAL_ROWS));
    g_autofree char *summary = tr_diff_summary(loaded.study, sides, &measure);

    cli_page page = cli_page_open();
    tr_render_caption(page.sink, page.style,
                      "%s, %s: %u old run%s against %u new, the largest change first",
                      measure.metric->family, tr_kind_name(tr_measure_kind(&measure)),
                      loaded.old->len, tr_plural(loaded.old->len), loaded.new->len);
    tr_render_table(page.sink, table, page.style);
    if (summary) {
        tr_render_caption(page.sink, page.style, "%s", "");
        tr_render_caption(page.sink, page.style, "%s", summary);
    }
    return cli_page_close(page, error);
}

const cli_command cli_diff = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "Show how each region changed, the biggest effect first. A side may be many runs.",
    .examples =
        "  treering diff before.cali after.cali\n"
        "  treering diff profiles/ --old-where ranks=27 --new-where ranks=512 --inclusive\n",
    .sections = {{"Sides", cli_side_options}, {NULL, options}, CLI_USUAL_SECTIONS},
    .run = run,
};
