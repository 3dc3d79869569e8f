#include "forge/thread.h"

#include "base/stream.h"
#include "base/text.h"

const char *tr_variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static const char *first_of(const char *a, const char *b)
{
    return a ? a : b;
}

void tr_thread_free(tr_thread *thread)
{
    g_free(thread->api.url);
    g_free(thread->api.token);
    g_free(thread->project);
    g_free(thread->commit);
    g_free(thread->author);
    g_free(thread);
}

tr_service tr_find_service(tr_thread_hints hints)
{
    return hints.service >= 0 ? (tr_service)hints.service
           : tr_variable("GITLAB_CI") && !tr_variable("CI_EXTERNAL_PULL_REQUEST_IID") ? TR_GITLAB
                                                                                      : TR_GITHUB;
}

static void take_number(tr_thread *t, const char *text)
{
    gint64 number = 0;
    if (t->number == 0 && text && g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &number, NULL))
        t->number = (int)number;
}

/* On a pull request, GITHUB_SHA is a merge commit that no one sees. */
static void read_event(tr_thread *t)
{
    const char *path = tr_variable("GITHUB_EVENT_PATH");
    tr_str text;
    g_autoptr(tr_stream) in = path ? tr_stream_open(path, NULL, NULL) : NULL;
    g_autoptr(tr_json_doc) doc =
        in && tr_stream_rest(in, &text, NULL) ? tr_json_parse(text, path, NULL) : NULL;
    const tr_json *root = doc ? tr_json_root(doc) : NULL,
                  *request = tr_json_get(root, "pull_request", TR_JSON_OBJECT),
                  *number = tr_json_get(request, "number", TR_JSON_NUMBER);
    g_autofree char *digits = number ? tr_str_dup(tr_json_text(doc, number)) : NULL;
    take_number(t, digits);
    if (!t->commit)
        t->commit = g_strdup(first_of(
            tr_answer_text(tr_json_get(request, "head", TR_JSON_OBJECT), "sha"),
            tr_answer_text(tr_json_get(root, "workflow_run", TR_JSON_OBJECT), "head_sha")));
}

static bool find_on_github(tr_thread *t, tr_thread_hints hints, GError **error)
{
    static GRegex *repositories;
    const char *repository = first_of(
        hints.repository, first_of(tr_variable("GITHUB_REPOSITORY"),
                                   tr_variable("CI_EXTERNAL_PULL_REQUEST_TARGET_REPOSITORY")));
    t->api.url = g_strdup(
        first_of(hints.url, first_of(tr_variable("GITHUB_API_URL"), "https://api.github.com")));
    t->project = g_strconcat("/repos/", repository, NULL);
    read_event(t);
    take_number(t, tr_variable("CI_EXTERNAL_PULL_REQUEST_IID"));
    if (!t->commit)
        t->commit =
            g_strdup(first_of(tr_variable("CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_SHA"),
                              first_of(tr_variable("GITHUB_SHA"), tr_variable("CI_COMMIT_SHA"))));
    return (repository &&
            tr_text_matches(&repositories, "^\\w[\\w-]*/(?!\\.\\.?\\z)[\\w.-]+\\z", repository)) ||
           tr_fail(error, TR_ERROR_USAGE, "name the repository, as in --repository OWNER/NAME");
}

static bool find_on_gitlab(tr_thread *t, tr_thread_hints hints, GError **error)
{
    const char *project =
        first_of(hints.repository, first_of(tr_variable("CI_MERGE_REQUEST_PROJECT_ID"),
                                            tr_variable("CI_PROJECT_ID")));
    g_autofree char *escaped = project ? g_uri_escape_string(project, NULL, false) : NULL;
    t->api.url = g_strdup(first_of(hints.url, tr_variable("CI_API_V4_URL")));
    t->project = g_strconcat("/projects/", escaped, NULL);
    take_number(t, tr_variable("CI_MERGE_REQUEST_IID"));
    if (!t->commit)
        t->commit = g_strdup(first_of(tr_variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"),
                                      tr_variable("CI_COMMIT_SHA")));
    return (project && t->api.url) || tr_fail(error, TR_ERROR_USAGE,
                                              "outside GitLab's CI, give --api-url "
                                              "https://HOST/api/v4 and --repository GROUP/NAME");
}

tr_thread *tr_find_thread(tr_thread_hints hints, GError **error)
{
    static GRegex *hashes;
    g_autoptr(tr_thread) t = g_new(tr_thread, 1);
    *t = (tr_thread){
        {tr_find_service(hints)}, .commit = g_strdup(hints.commit), .number = hints.number};
    if (!(t->api.service == TR_GITHUB ? find_on_github : find_on_gitlab)(t, hints, error))
        return NULL;
    while (g_str_has_suffix(t->api.url, "/"))
        *strrchr(t->api.url, '/') = '\0';
    if (t->number == 0)
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "this is no job of a pull or merge request; --request gives its number");
    else if (t->commit && !tr_text_matches(&hashes, "^[0-9a-f]{7,64}\\z", t->commit))
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "the status needs a commit's hash, not '%s'",
                    t->commit);
    else
        return g_steal_pointer(&t);
    return NULL;
}
