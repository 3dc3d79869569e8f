#include "base/ci.h"
#include "base/files.h"
#include "ops/core/page.h"
#include "ops/inputs/history.h"
#include "report/history/history.h"

typedef struct {
    tr_query_options query;
    const char *title, *commit_url, *min_change;
} options;

static const tr_option own_options[] = {
    {"output", "DIR", "write index.html there (default: public); or name an .html file", 'o',
     TR_OUTPUT(path)},
    {"title", "TEXT", "the page's title", TR_OWN(title)},
    {"commit-url", "URL",
     "where commits link to, with {commit} for the name (default: from the CI)",
     TR_OWN(commit_url)},
    TR_MIN_CHANGE_OPTION,
    TR_QUIET_OPTION,
    {0},
};

/* GitHub Actions and GitLab CI say which project they work on. */
static char *commit_url(const options *o)
{
    const char *server = tr_variable("GITHUB_SERVER_URL"),
               *repository = tr_variable("GITHUB_REPOSITORY"),
               *project = tr_variable("CI_PROJECT_URL");
    return o->commit_url          ? g_strdup(o->commit_url)
           : server && repository ? g_strdup_printf("%s/%s/commit/{commit}", server, repository)
           : project              ? g_strdup_printf("%s/-/commit/{commit}", project)
                                  : NULL;
}

static bool check_url(const char *url, GError **error)
{
    const char *scheme = g_uri_peek_scheme(url);
    if ((g_strcmp0(scheme, "https") != 0 && g_strcmp0(scheme, "http") != 0) ||
        !strstr(url, "{commit}"))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--commit-url takes an address such as "
                       "https://example.org/app/commit/{commit}, not '%s'",
                       url);
    return true;
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    g_autofree char *url = commit_url(o);
    tr_history_report_opts opts = {.commit_url = url};
    if (!tr_parse_percent("min-change", o->min_change, &opts.least_change, error) ||
        (url && !check_url(url, error)))
        return false;
    const tr_history *history = tr_load_history(a, &o->query, false, error);
    g_autoptr(tr_page) page = tr_page_new(o->title, r->notes);
    if (!history || !tr_report_history(page, history, opts, error))
        return false;
    tr_keep_page(a, page);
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
    .sections = {{"Output", own_options}, TR_HISTORY_SECTION},
    .options_size = sizeof(options),
    .result_size = sizeof(tr_page_result),
    .run = run,
    .write = tr_write_page,
    .deliver = deliver,
};
