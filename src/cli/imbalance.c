#include "analysis/tree/imbalance.h"
#include "cli/commands.h"

enum { USUAL_ROWS = 20 };

static const cli_option options[] = {CLI_TOP_OPTION, {0}};

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    cli.keep_ranks = true;
    cli_read_only(NULL);
    tr_measure measure;
    g_autoptr(tr_study) study = cli_refuse_groups(error) ? cli_load(inputs, notes, error) : NULL;
    if (!study || !cli_measure(study, TR_VIEW_EXCLUSIVE, &measure, notes, error))
        return false;
    tr_measure inclusive = tr_measure_in_view(measure, TR_VIEW_INCLUSIVE);
    if (!cli_names_view() && !tr_imbalance_has_view(study, &measure) &&
        (tr_imbalance_has_view(study, &inclusive) ||
         (cli_metrics->len == 0 && tr_imbalance_find_mean(study, &inclusive)))) {
        tr_note(notes, "the files hold maxima of inclusive values only, so a caller's saving "
                       "includes its callees'");
        measure = inclusive;
    }
    g_autoptr(tr_table) table = tr_imbalance_table(study, &measure, cli_top(USUAL_ROWS), error);
    if (!table)
        return false;
    cli_page page = cli_page_open();
    tr_render_caption(page.sink, page.style, "%s, %s, by what perfect balance would save",
                      measure.metric->family, tr_kind_name(tr_measure_kind(&measure)));
    tr_render_table(page.sink, table, page.style);
    return cli_page_close(page, error);
}

const cli_command cli_imbalance = {
    .name = "imbalance",
    .operands = "INPUT...",
    .summary = "Find the regions that lose most to load imbalance, and the ranks that are slowest.",
    .examples =
        "  treering imbalance run.cali\n"
        "  treering imbalance run/ --files-as-ranks --filter 'not name starts with \"MPI_\"'\n",
    .sections = {{"Imbalance", options}, CLI_USUAL_SECTIONS},
    .run = run,
};
