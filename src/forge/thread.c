#include "forge/thread.h"

#include "base/ci.h"
#include "base/text.h"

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
    g_free(thread->status_project);
    g_free(thread->author);
    g_free(thread);
}

tr_service tr_find_service(tr_thread_hints hints)
{
    return hints.service >= 0 ? (tr_service)hints.service
           : tr_variable("GITLAB_CI") && !tr_variable("CI_EXTERNAL_PULL_REQUEST_IID") ? TR_GITLAB
                                                                                      : TR_GITHUB;
}

static bool find_on_github(tr_thread *t, tr_thread_hints hints, GError **error)
{
    static GRegex *repositories;
    const char *repository =
        first_of(hints.repository,
                 tr_variable("GITHUB_REPOSITORY", "CI_EXTERNAL_PULL_REQUEST_TARGET_REPOSITORY"));
    t->api.url = g_strdup(
        first_of(hints.url, first_of(tr_variable("GITHUB_API_URL"), "https://api.github.com")));
    t->project = g_strconcat("/repos/", repository, NULL);
    t->number = t->number > 0 ? t->number : tr_ci_pull_request();
    if (!t->commit && !(t->commit = tr_ci_event_commit()))
        t->commit = g_strdup(tr_variable("CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_SHA", "GITHUB_SHA",
                                         "CI_COMMIT_SHA"));
    return (repository &&
            tr_text_matches(&repositories, "^\\w[\\w-]*/(?!\\.\\.?\\z)[\\w.-]+\\z", repository)) ||
           tr_fail(error, TR_ERROR_USAGE, "name the repository, as in --repository OWNER/NAME");
}

static char *gitlab_project(const char *name)
{
    g_autofree char *escaped = name ? g_uri_escape_string(name, NULL, false) : NULL;
    return g_strconcat("/projects/", escaped, NULL);
}

/* GitLab adds a status to a pipeline of its commit, and makes a new one if there is none; that one
 * would then stand for the merge request. So the status goes to what this pipeline runs on, even if
 * that is a temporary merge. A child pipeline cannot be named: there the commit's latest gets it.
 */
static void find_pipeline(tr_thread *t, tr_thread_hints hints)
{
    const char *commit = tr_variable("CI_COMMIT_SHA"), *project = tr_variable("CI_PROJECT_ID"),
               *pipeline = tr_variable("CI_PIPELINE_ID");
    if (!t->commit)
        t->commit = g_strdup(commit);
    if (hints.repository || g_strcmp0(t->commit, commit) != 0)
        return;
    if (project)
        t->status_project = gitlab_project(project);
    if (pipeline && g_strcmp0(tr_variable("CI_PIPELINE_SOURCE"), "parent_pipeline") != 0)
        t->pipeline = g_ascii_strtoll(pipeline, NULL, 10);
}

static bool find_on_gitlab(tr_thread *t, tr_thread_hints hints, GError **error)
{
    const char *project =
        first_of(hints.repository, tr_variable("CI_MERGE_REQUEST_PROJECT_ID", "CI_PROJECT_ID"));
    t->api.url = g_strdup(first_of(hints.url, tr_variable("CI_API_V4_URL")));
    t->project = gitlab_project(project);
    t->number = t->number > 0 ? t->number : tr_ci_merge_request();
    find_pipeline(t, hints);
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
    if (!t->status_project)
        t->status_project = g_strdup(t->project);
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
