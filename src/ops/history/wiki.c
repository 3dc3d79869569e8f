#include "report/history/wiki.h"

#include "ops/inputs/history.h"
#include "store/store.h"

typedef struct {
    tr_query_options query;
    const char *wiki, *min_change;
    bool push;
} options;

typedef struct {
    GArray *files;
} result;

static const tr_option own_options[] = {
    {"output", "WIKI", "a folder, a clone of the wiki, or its URL", 'o', TR_OWN(wiki)},
    {"push", NULL, "commit the pages in that clone, and push them", TR_OWN(push)},
    TR_MIN_CHANGE_OPTION,
    TR_QUIET_OPTION,
    {0},
};

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    double min_change = 0;
    if (!o->wiki)
        return tr_fail(error, TR_ERROR_USAGE, "name the wiki, or a folder, with -o");
    if (!tr_parse_percent("min-change", o->min_change, &min_change, error))
        return false;
    const tr_history *history = tr_load_history(a, &o->query, false, error);
    made->files =
        history ? tr_keep(a, tr_wiki_pages(history, min_change, error), g_array_unref) : NULL;
    return made->files;
}

static bool deliver(const tr_analysis *a, GError **error)
{
    const tr_request *r = a->request;
    const options *o = r->options;
    const GArray *files = ((const result *)a->result)->files;
    g_autoptr(tr_store) wiki = tr_store_open(o->wiki, NULL, o->push, error);
    if (!wiki ||
        !tr_store_put(wiki, files, "Update the performance pages\n", &(size_t){0}, r->notes, error))
        return false;
    tr_note(r->notes, "wrote Performance.md and %u more files to %s", files->len - 1, wiki->title);
    return true;
}

const tr_op tr_op_history_wiki = {
    .name = "history wiki",
    .operands = "STORE | FILE... -o WIKI",
    .summary = "Write Markdown pages with charts.",
    .examples = "  treering history wiki ~/results -o git@example.org:team/app.wiki.git\n",
    .sections = {{"Output", own_options}, TR_HISTORY_SECTION},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .deliver = deliver,
};
