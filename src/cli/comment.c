#include <errno.h>

#include "analysis/compare/views.h"
#include "base/ci.h"
#include "base/git.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/history/query.h"
#include "forge/post.h"
#include "forge/sign_in.h"
#include "formats/results/comparison.h"
#include "report/compare/markdown.h"
#include "store/pictures.h"

static struct {
    tr_thread_hints hints;
    const char *key, *store, *store_url;
    bool dry_run, no_status;
} given = {.hints.service = -1};

static const cli_option options[] = {
    {"dry-run", NULL, "print the comment, and send nothing", .flag = &given.dry_run},
    {"key", "NAME", "keep a comment and a status of this name, beside those of other jobs",
     .text = &given.key},
    {"no-status", NULL, "set no status on the commit", .flag = &given.no_status},
    {"store", "STORE", "push a chart to this store, and show it (GitLab needs none)",
     .text = &given.store},
    CLI_BRANCH_OPTION,
    {"store-url", "URL", "where the store's files are served (default: by its remote)",
     .text = &given.store_url},
    CLI_QUIET_OPTION,
    {0},
};

static const cli_option place_options[] = {
    {"service", "github|gitlab", "where the request is", .choice = &given.hints.service},
    {"api-url", "URL", "its API: https://HOST/api/v3 for GitHub Enterprise",
     .text = &given.hints.url},
    {"repository", "OWNER/NAME", "its repository or project", .text = &given.hints.repository},
    {"request", "N", "its number", .integer = &given.hints.number, .least = 1, .most = G_MAXINT},
    {"commit", "HASH", "the commit that gets the status", .text = &given.hints.commit},
    {0},
};

static char *name_of_status(void)
{
    return g_strconcat("treering", given.key ? "/" : NULL, given.key, NULL);
}

static char *compose(const tr_comparison *comparison, const char *chart_url)
{
    g_autofree char *name = name_of_status(),
                    *head = given.key ? g_strdup_printf("<!-- %s -->\n`%s`\n\n", name, given.key)
                                      : g_strdup_printf("<!-- %s -->\n", name),
                    *link = chart_url ? g_uri_escape_string(chart_url, ":/?&=%#+@", false) : NULL,
                    *text = tr_comparison_markdown(comparison, link,
                                                   tr_comment_limit(tr_find_service(given.hints)) -
                                                       strlen(head));
    return g_strconcat(head, text, NULL);
}

/* A folder outside git is served as it is. */
static char *store_picture(GBytes *picture, const char *extension, tr_notes *notes, GError **error)
{
    g_autofree char *repository = tr_git(NULL, "-C", given.store, "rev-parse", "--git-dir");
    g_autoptr(tr_store) store =
        tr_store_open(given.store, cli_store_branch, repository || !given.store_url, error);
    return store ? tr_store_picture(store, picture, extension, given.store_url, notes, error)
                 : NULL;
}

/* NULL if there is none; the comment is worth posting without. */
static char *host_chart(const tr_thread *thread, const tr_comparison *comparison, tr_notes *notes)
{
    if (!given.store && thread->api.service != TR_GITLAB)
        return NULL;
    bool is_png = tr_canvas_has_cairo();
    g_autoptr(GError) failure = NULL;
    g_autoptr(tr_chart) chart = tr_comparison_chart(comparison);
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    g_autoptr(GBytes) picture =
        tr_render_chart(sink, chart, is_png ? TR_IMAGE_PNG : TR_IMAGE_SVG, &failure)
            ? g_bytes_new(sink->text->str, sink->text->len)
            : NULL;
    char *url = !picture ? NULL
                : given.store
                    ? store_picture(picture, is_png ? "png" : "svg", notes, &failure)
                    : tr_post_picture(thread, is_png ? "comparison.png" : "comparison.svg", picture,
                                      &failure);
    if (failure)
        tr_note(notes, "the comment has no chart: %s", failure->message);
    return url;
}

static bool print(const char *text, GError **error)
{
    g_autoptr(tr_sink) out = tr_sink_new(cli_stdout());
    g_string_append(out->text, text);
    return tr_sink_commit(out, NULL, error);
}

static bool fall_back(const char *body, const GError *refusal, tr_notes *notes, GError **error)
{
    const char *path = tr_variable("GITHUB_STEP_SUMMARY");
    tr_note(notes, "the comment is %s, since it cannot be posted: %s",
            path ? "in the step's summary" : "printed", refusal->message);
    if (!path)
        return print(body, error);
    g_autoptr(tr_sink) out = tr_sink_new(fopen(path, "ae"));
    if (!out->stream)
        return tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", path, g_strerror(errno));
    g_string_append_printf(out->text, "\n%s", body);
    bool ok = tr_sink_commit(out, path, error);
    return (fclose(out->stream) == 0) && ok;
}

/* A token that may comment need not be allowed to set a status. */
static void set_status(const tr_thread *thread, const tr_comparison *comparison, const char *page,
                       tr_notes *notes)
{
    g_autofree char *name = name_of_status(), *summary = tr_comparison_summary(comparison);
    g_autoptr(GError) failure = NULL;
    if (!thread->commit ||
        !tr_post_status(thread, name, cli_output.gate_failed, summary, page, &failure))
        tr_note(notes, "no status was set: %s",
                failure ? failure->message : "--commit names the commit for it");
}

static bool post(const tr_comparison *comparison, tr_notes *notes, GError **error)
{
    g_autoptr(tr_thread) thread = tr_find_thread(given.hints, error);
    if (!thread)
        return false;
    g_autoptr(GError) failure = NULL;
    bool is_signed_in = tr_sign_in(thread, &failure);
    g_autofree char *chart_url = is_signed_in ? host_chart(thread, comparison, notes) : NULL,
                    *body = compose(comparison, chart_url),
                    *page = is_signed_in ? tr_post_comment(thread, body, &failure) : NULL;
    if (g_error_matches(failure, TR_API_ERROR, TR_API_REFUSED))
        return fall_back(body, failure, notes, error);
    if (!page)
        return tr_fail(error, TR_ERROR_OUTPUT, "cannot post the comment: %s", failure->message);
    if (!given.no_status)
        set_status(thread, comparison, page, notes);
    g_autofree char *summary = tr_comparison_summary(comparison), *shown = tr_text_printable(page),
                    *line = g_strdup_printf("Posted to request %d: %s%s%s\n", thread->number,
                                            summary, *page ? "; " : "", shown);
    return print(line, error);
}

static bool run(GPtrArray *operands, tr_notes *notes, GError **error)
{
    static GRegex *keys;
    if (operands->len != 1)
        return tr_fail(error, TR_ERROR_USAGE,
                       "name one comparison, as `treering compare -o FILE.json` writes it");
    if (given.key && !tr_text_matches(&keys, "^(?!.*--)[\\w.+/ -]{1,60}\\z", given.key))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--key takes up to 60 letters, digits, blanks and _.+/-");
    if (!given.store && (cli_store_branch || given.store_url))
        return tr_fail(error, TR_ERROR_USAGE, "--branch and --store-url need --store");
    g_autoptr(tr_comparison) comparison = tr_read_comparison(operands->pdata[0], error);
    if (!comparison)
        return false;
    cli_output.gate_failed = tr_count_verdicts(comparison, TR_SLOWER) > 0;
    g_autofree char *body = given.dry_run ? compose(comparison, NULL) : NULL;
    return body ? print(body, error) : post(comparison, notes, error);
}

const cli_command cli_comment = {
    .name = "comment",
    .operands = "COMPARISON.json",
    .summary = "Post a comparison to its pull or merge request. Exit 1 means slower.",
    .examples = "  treering comment comparison.json --store . --branch results\n"
                "  treering comment comparison.json --repository team/app --request 12 --key gpu\n",
    .sections = {{"Comment", options}, {"The request (default: as CI says)", place_options}},
    .run = run,
};
