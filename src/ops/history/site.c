#include "base/files.h"
#include "ops/core/page.h"
#include "ops/history/page.h"

typedef struct {
    tr_history_page_options history;
    const char *title;
} options;

static const tr_option own_options[] = {
    {"output", "DIR", "write index.html there (default: public); or name an .html file", 'o',
     TR_OUTPUT(path)},
    {"title", "TEXT", "the page's title", TR_OWN(title)},
    TR_COMMIT_URL_OPTION(TR_OWN(history.commit_url)),
    TR_MIN_CHANGE_OPTION_IN(history.min_change),
    TR_QUIET_OPTION,
    {0},
};

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    const tr_history *history = tr_load_history(a, &o->history.query, false, error);
    g_autoptr(tr_page) page = tr_page_new(o->title, r->notes);
    if (!history || !tr_add_history(page, history, &o->history, error))
        return false;
    tr_keep_page(a, page);
    g_autofree char *url = tr_commit_url(&o->history);
    if (!url)
        tr_note(r->notes, "with --commit-url, the steps link to their commits");
    return true;
}

static bool deliver(const tr_analysis *a, GError **error)
{
    const char *place = a->request->output.path ? a->request->output.path : "public";
    if (tr_is_page_name(place))
        return tr_deliver_page(a, place, error);
    g_autofree char *path = g_build_filename(place, "index.html", NULL);
    return tr_make_folder(place, error) && tr_deliver_page(a, path, error);
}

const tr_op tr_op_history_site = {
    .name = "history site",
    .operands = "STORE | FILE...",
    .summary = "Write an interactive page, for GitHub Pages or GitLab Pages.",
    .examples = "  treering history site . --branch results -o public\n",
    .makes_page = true,
    .sections = {{"Output", own_options},
                 {"Selection", tr_history_section, offsetof(options, history.query)}},
    .options_size = sizeof(options),
    .result_size = sizeof(tr_page_result),
    .run = run,
    .write = tr_write_page,
    .deliver = deliver,
};
