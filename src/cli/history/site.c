#include "base/ci.h"
#include "base/files.h"
#include "cli/history/query.h"
#include "report/history/history.h"

static struct {
    const char *title, *commit_url;
} given;

static const cli_option options[] = {
    {"output", "DIR", "write index.html there (default: public); or name an .html file", 'o',
     .text = &cli_output.path},
    {"title", "TEXT", "the page's title", .text = &given.title},
    {"commit-url", "URL",
     "where commits link to, with {commit} for the name (default: from the CI)",
     .text = &given.commit_url},
    CLI_MIN_CHANGE_OPTION,
    CLI_QUIET_OPTION,
    {0},
};

/* GitHub Actions and GitLab CI say which project they work on. */
static char *commit_url(void)
{
    const char *server = tr_variable("GITHUB_SERVER_URL"),
               *repository = tr_variable("GITHUB_REPOSITORY"),
               *project = tr_variable("CI_PROJECT_URL");
    return given.commit_url       ? g_strdup(given.commit_url)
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

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    g_autofree char *url = commit_url();
    tr_history_report_opts opts = {.commit_url = url};
    if (!cli_parse_percent("min-change", cli_min_change, &opts.least_change, error) ||
        (url && !check_url(url, error)))
        return false;
    g_autoptr(tr_history) history = cli_load_history(inputs, false, notes, error);
    g_autoptr(tr_page) page = tr_page_new(given.title, notes);
    if (!history || !tr_report_history(page, history, opts, error))
        return false;

    const char *place = cli_output.path ? cli_output.path : "public";
    bool is_file = tr_is_page_name(place);
    g_autofree char *path = g_build_filename(place, is_file ? NULL : "index.html", NULL);
    if ((!is_file && !tr_make_folder(place, error)) || !tr_page_save(page, path, error))
        return false;
    if (!url)
        tr_note(notes, "with --commit-url, the steps link to their commits");
    tr_note(notes, "wrote %s", path);
    return true;
}

const cli_command cli_history_site = {
    .name = "history site",
    .operands = "STORE | FILE...",
    .summary = "Write an interactive page, for GitHub Pages or GitLab Pages.",
    .examples = "  treering history site . --branch results -o public\n",
    .makes_page = true,
    .sections = {{"Output", options}, {"Selection", cli_history_options}},
    .run = run,
};
