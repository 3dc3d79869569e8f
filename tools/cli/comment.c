#include <errno.h>

#include "analysis/compare/views.h"
#include "base/ci.h"
#include "base/git.h"
#include "base/text.h"
#include "cli/commands.h"
#include "forge/post.h"
#include "forge/sign_in.h"
#include "formats/results/comparison.h"
#include "ops/core/overwrite.h"
#include "ops/inputs/history.h"
#include "report/compare/markdown.h"
#include "store/pictures.h"

typedef struct {
    tr_thread_hints hints;
    const char *key, *store, *branch, *store_url;
    bool dry_run, no_status, always;
} options;

static const tr_option own_options[] = {
    {"dry-run", NULL, "print the comment, and send nothing", TR_OWN(dry_run)},
    TR_OUTPUT_OPTION("write the comment to this file, and send nothing"),
    {"key", "NAME", "keep a comment and a status of this name, beside those of other jobs",
     TR_OWN(key)},
    {"always", NULL, "post a new comment even if nothing has changed", TR_OWN(always)},
    {"no-status", NULL, "set no status on the commit", TR_OWN(no_status)},
    {"store", "STORE", "push a chart to this store, and show it (GitLab needs none)",
     TR_OWN(store)},
    TR_BRANCH_OPTION(TR_OWN(branch)),
    {"store-url", "URL", "where the store's files are served (default: by its remote)",
     TR_OWN(store_url)},
    TR_QUIET_OPTION,
    {0},
};

static const tr_option place_options[] = {
    {"service", "github|gitlab", "where the request is", TR_OWN(hints.service), .usual = -1},
    {"api-url", "URL", "its API: https://HOST/api/v3 for GitHub Enterprise", TR_OWN(hints.url)},
    {"repository", "OWNER/NAME", "its repository or project", TR_OWN(hints.repository)},
    {"request", "N", "its number", TR_OWN(hints.number), .min = 1, .max = G_MAXINT},
    {"commit", "HASH", "the commit that gets the status", TR_OWN(hints.commit)},
    {0},
};

static char *name_of_status(const options *o)
{
    return g_strconcat("treering", o->key ? "/" : NULL, o->key, NULL);
}

/* A comment's first line, by which it is found again. */
static char *marker_of(const options *o)
{
    g_autofree char *name = name_of_status(o);
    return g_strdup_printf("<!-- %s -->", name);
}

static char *compose(const options *o, const tr_comparison *comparison, const char *chart_url)
{
    g_autofree char *marker = marker_of(o),
                    *head = o->key ? g_strdup_printf("%s\n`%s`\n\n", marker, o->key)
                                   : g_strconcat(marker, "\n", NULL),
                    *link = chart_url ? g_uri_escape_string(chart_url, ":/?&=%#+@", false) : NULL,
                    *text = tr_comparison_markdown(comparison, link,
                                                   tr_comment_limit(tr_find_service(o->hints)) -
                                                       strlen(head));
    return g_strconcat(head, text, NULL);
}

/* A folder outside git is served as it is. */
static char *store_picture(const options *o, GBytes *picture, const char *extension,
                           tr_notes *notes, GError **error)
{
    g_autofree char *repository = tr_git(NULL, "-C", o->store, "rev-parse", "--git-dir");
    g_autoptr(tr_store) store =
        tr_store_open(o->store, o->branch, repository || !o->store_url, error);
    return store ? tr_store_picture(store, picture, extension, o->store_url, notes, error) : NULL;
}

/* NULL if there is none; the comment is worth posting without. */
static char *host_chart(const options *o, const tr_thread *thread, const tr_comparison *comparison,
                        tr_notes *notes)
{
    bool has_changes =
        tr_judgement_at(comparison, comparison->judgements->len - 1)->verdict > TR_MISSING;
    if (!has_changes || (!o->store && thread->api.service != TR_GITLAB))
        return NULL;
    bool is_png = tr_canvas_has_cairo();
    g_autoptr(GError) failure = NULL;
    g_autoptr(tr_chart) chart = tr_comparison_chart(comparison);
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    g_autoptr(GBytes) picture =
        tr_render_chart(sink, chart, is_png ? TR_IMAGE_PNG : TR_IMAGE_SVG, &failure)
            ? g_bytes_new(sink->text->str, sink->text->len)
            : NULL;
    char *url = !picture   ? NULL
                : o->store ? store_picture(o, picture, is_png ? "png" : "svg", notes, &failure)
                           : tr_post_picture(thread, is_png ? "comparison.png" : "comparison.svg",
                                             picture, &failure);
    if (failure)
        tr_note(notes, "the comment has no chart: %s", failure->message);
    return url;
}

static bool fall_back(const tr_request *r, const tr_comparison *comparison, const GError *refusal,
                      GError **error)
{
    g_autofree char *body = compose(r->options, comparison, NULL);
    const char *path = tr_variable("GITHUB_STEP_SUMMARY");
    tr_note(r->notes, "the comment is %s, since it cannot be posted: %s",
            path ? "in the step's summary" : "printed", refusal->message);
    if (!path)
        return tr_print(r, body, error);
    g_autoptr(tr_sink) out = tr_sink_new(fopen(path, "ae"));
    if (!out->stream)
        return tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", path, g_strerror(errno));
    g_string_append_printf(out->text, "\n%s", body);
    bool ok = tr_sink_commit(out, path, error);
    return (fclose(out->stream) == 0) && ok;
}

/* A token that may comment need not be allowed to set a status. */
static void set_status(const tr_analysis *a, const tr_thread *thread,
                       const tr_comparison *comparison, const char *page)
{
    const tr_request *r = a->request;
    const options *o = r->options;
    g_autofree char *name = name_of_status(o), *summary = tr_comparison_summary(comparison);
    g_autoptr(GError) failure = NULL;
    if (!thread->commit || !tr_post_status(thread, name, a->gate_failed, summary, page, &failure))
        tr_note(r->notes, "no status was set: %s",
                failure ? failure->message : "--commit names the commit for it");
}

/* Each new comment mails all who watch the request, so it takes news. An earlier one must not go on
 * saying what no longer holds. Returns the comment's page; NULL, with no error, if none is needed.
 */
static char *update_comment(const tr_request *r, const tr_thread *thread,
                            const tr_comparison *comparison, GError **error)
{
    const options *o = r->options;
    g_autofree char *marker = marker_of(o);
    bool is_needed = o->always || tr_has_news(comparison);
    if (!is_needed && (!tr_has_comment(thread, marker, &is_needed, error) || !is_needed))
        return NULL;
    g_autofree char *chart_url = host_chart(o, thread, comparison, r->notes),
                    *body = compose(o, comparison, chart_url);
    return tr_post_comment(thread, body, error);
}

static bool post(const tr_analysis *a, const tr_comparison *comparison, GError **error)
{
    const tr_request *r = a->request;
    const options *o = r->options;
    g_autoptr(tr_thread) thread = tr_find_thread(o->hints, error);
    if (!thread)
        return false;
    g_autoptr(GError) failure = NULL;
    bool is_signed_in = tr_sign_in(thread, &failure);
    g_autofree char *page = is_signed_in ? update_comment(r, thread, comparison, &failure) : NULL;
    if (is_signed_in && !o->no_status)
        set_status(a, thread, comparison, page);
    if (g_error_matches(failure, TR_API_ERROR, TR_API_REFUSED))
        return fall_back(r, comparison, failure, error);
    if (failure)
        return tr_fail(error, TR_ERROR_OUTPUT, "cannot post the comment: %s", failure->message);
    g_autofree char *summary = tr_comparison_summary(comparison),
                    *shown = tr_text_printable(page ? page : ""),
                    *line = g_strdup_printf("%s request %d: %s%s%s\n",
                                            page ? "Posted to" : "No news for", thread->number,
                                            summary, *shown ? "; " : "", shown);
    return tr_print(r, line, error);
}

static bool save(const tr_request *r, const char *body, GError **error)
{
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    g_string_append(sink->text, body);
    return tr_save(r, sink, r->output.path, error);
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    static GRegex *keys;
    const options *o = r->options;
    if (r->inputs->len != 1)
        return tr_fail(error, TR_ERROR_USAGE,
                       "name one comparison, as `treering compare -o FILE.json` writes it");
    if (o->key && !tr_text_matches(&keys, "^(?!.*--)[\\w.+/ -]{1,60}\\z", o->key))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--key takes up to 60 letters, digits, blanks and _.+/-");
    if (!o->store && (o->branch || o->store_url))
        return tr_fail(error, TR_ERROR_USAGE, "--branch and --store-url need --store");
    g_autoptr(tr_comparison) comparison = tr_read_comparison(r->inputs->pdata[0], error);
    if (!comparison)
        return false;
    a->gate_failed = tr_gate_fails(comparison);
    g_autofree char *body = o->dry_run || r->output.path ? compose(o, comparison, NULL) : NULL;
    if (!body)
        return post(a, comparison, error);
    return r->output.path ? save(r, body, error) : tr_print(r, body, error);
}

const tr_op cli_comment = {
    .name = "comment",
    .operands = "COMPARISON.json",
    .summary = "Post a comparison to its pull request; exit 1 if the gate fails.",
    .examples = "  treering comment comparison.json --store . --branch results\n"
                "  treering comment comparison.json --repository team/app --request 12 --key gpu\n",
    .sections = {{"Comment", own_options}, {"The request (default: as CI says)", place_options}},
    .options_size = sizeof(options),
    .run = run,
};
