#include "report/history/wiki.h"

#include "cli/history/query.h"
#include "store/store.h"

static struct {
    const char *wiki;
    bool push;
} given;

static const cli_option options[] = {
    {"output", "WIKI", "a folder, a clone of the wiki, or its URL", 'o', .text = &given.wiki},
    {"push", NULL, "commit the pages in that clone, and push them", .flag = &given.push},
    CLI_MIN_CHANGE_OPTION,
    CLI_QUIET_OPTION,
    {0},
};

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    double least = 0;
    if (!given.wiki)
        return tr_fail(error, TR_ERROR_USAGE, "name the wiki, or a folder, with -o");
    if (!cli_parse_percent("min-change", cli_min_change, &least, error))
        return false;
    g_autoptr(tr_history) history = cli_load_history(inputs, false, notes, error);
    g_autoptr(GArray) files = history ? tr_wiki_pages(history, least, error) : NULL;
    g_autoptr(tr_store) wiki = files ? tr_store_open(given.wiki, NULL, given.push, error) : NULL;
    if (!wiki ||
        !tr_store_put(wiki, files, "Update the performance pages\n", &(size_t){0}, notes, error))
        return false;
    tr_note(notes, "wrote Performance.md and %u more files to %s", files->len - 1, wiki->title);
    return true;
}

const cli_command cli_history_wiki = {
    .name = "history wiki",
    .operands = "STORE | FILE... -o WIKI",
    .summary = "Write Markdown pages with charts.",
    .examples = "  treering history wiki ~/results -o git@example.org:team/app.wiki.git\n",
    .sections = {{"Output", options}, {"Selection", cli_history_options}},
    .run = run,
};
