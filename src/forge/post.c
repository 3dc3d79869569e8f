#include "forge/post.h"

#include "base/ci.h"
#include "base/json_writer.h"
#include "base/text.h"

size_t tr_comment_limit(tr_service service)
{
    return service == TR_GITHUB ? 65536 : 1000 * 1000;
}

static char *comments_of(const tr_thread *t, const char *rest)
{
    return g_strdup_printf(t->api.service == TR_GITHUB ? "%s/issues/%d/comments%s"
                                                       : "%s/merge_requests/%d/notes%s",
                           t->project, t->number, rest);
}

/* Anyone can copy the marker, but no person can have a bot's name. */
static bool is_ours(const tr_thread *t, const tr_json *comment, tr_str marker)
{
    static GRegex *bots;
    bool is_github = t->api.service == TR_GITHUB;
    const tr_json *is_system = tr_json_get(comment, "system", TR_JSON_BOOL);
    const char *body = tr_json_string_in(comment, "body"),
               *author = tr_json_string_in(
                   tr_json_get(comment, is_github ? "user" : "author", TR_JSON_OBJECT),
                   is_github ? "login" : "username");
    return body && author && strncmp(body, marker.at, marker.size) == 0 &&
           !(is_system && is_system->number != 0) &&
           (t->author   ? strcmp(author, t->author) == 0
            : is_github ? g_str_has_suffix(author, "[bot]")
                        : tr_text_matches(&bots, "^(project|group)_\\d+_bot", author));
}

/* `*id` stays NULL if there is none. */
static bool find_comment(const tr_thread *t, tr_str marker, char **id, GError **error)
{
    enum { MAX_PAGES = 1000 };
    g_autofree char *place =
        comments_of(t, t->api.service == TR_GITHUB ? "?per_page=100" : "?sort=asc&per_page=100");
    for (int pages = 0; place && !*id; pages++) {
        g_autoptr(tr_answer) page = tr_api_get(&t->api, place, error);
        if (!page)
            return false;
        if (page->json->type != TR_JSON_ARRAY || pages == MAX_PAGES)
            return tr_fail(error, TR_ERROR_OUTPUT,
                           "%s gives no list of comments, or one without end", t->api.url);
        TR_JSON_EACH (comment, page->json)
            if (!*id && is_ours(t, comment, marker))
                *id = tr_answer_id(page, comment);
        g_free(place);
        place = g_steal_pointer(&page->next);
    }
    return true;
}

bool tr_has_comment(const tr_thread *thread, const char *marker, bool *exists, GError **error)
{
    g_autofree char *id = NULL;
    bool ok = find_comment(thread, tr_str_of(marker), &id, error);
    *exists = id != NULL;
    return ok;
}

static tr_answer *write_comment(const tr_thread *t, const char *body, GError **error)
{
    const char *fields[] = {"body", body, NULL};
    g_autofree char *id = NULL;
    if (!find_comment(t, (tr_str){body, strcspn(body, "\n")}, &id, error))
        return NULL;
    bool is_github = t->api.service == TR_GITHUB;
    g_autofree char *rest = g_strconcat(id ? "/" : "", id, NULL),
                    *place = id && is_github
                                 ? g_strconcat(t->project, "/issues/comments/", id, NULL)
                                 : comments_of(t, rest);
    return tr_api_send(&t->api, !id ? "POST" : is_github ? "PATCH" : "PUT", place, fields, error);
}

/* A POST that got no answer may have worked, so each try starts by looking. */
char *tr_post_comment(const tr_thread *thread, const char *body, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(tr_answer) answer = write_comment(thread, body, &failure);
    if (g_error_matches(failure, TR_API_ERROR, TR_API_UNCERTAIN))
        answer = write_comment(thread, body, error);
    else if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    const char *page = answer ? tr_json_string_in(answer->json, "html_url") : NULL;
    return answer ? g_strdup(page ? page : "") : NULL;
}

static char *page_of_job(void)
{
    const char *server = tr_variable("GITHUB_SERVER_URL"),
               *repository = tr_variable("GITHUB_REPOSITORY"), *run = tr_variable("GITHUB_RUN_ID");
    return server && repository && run
               ? g_strdup_printf("%s/%s/actions/runs/%s", server, repository, run)
               : g_strdup(tr_variable("CI_JOB_URL"));
}

bool tr_post_status(const tr_thread *thread, const char *name, bool has_failed,
                    const char *description, const char *page, GError **error)
{
    bool is_github = thread->api.service == TR_GITHUB;
    const char *failure = is_github ? "failure" : "failed";
    g_autofree char *place =
                        g_strconcat(thread->status_project, "/statuses/", thread->commit, NULL),
                    *link = page && *page ? g_strdup(page) : page_of_job();
    g_autoptr(GString) body = g_string_new(NULL);
    tr_json_writer *w = &(tr_json_writer){.out = body};
    tr_json_open_flat(w, NULL, '{');
    tr_json_put_text(w, "state", has_failed ? failure : "success");
    tr_json_put_text(w, is_github ? "context" : "name", name);
    tr_json_put_text(w, "description", description);
    if (link)
        tr_json_put_text(w, "target_url", link);
    if (thread->pipeline > 0)
        tr_json_put_number(w, "pipeline_id", (double)thread->pipeline);
    tr_json_close(w, '}');
    g_autoptr(tr_answer) answer = tr_api_call(&thread->api, "POST", place, "application/json",
                                              (tr_str){body->str, body->len}, error);
    return answer;
}

char *tr_post_picture(const tr_thread *thread, const char *name, GBytes *picture, GError **error)
{
    g_autofree char *place = g_strconcat(thread->project, "/uploads", NULL),
                    *boundary = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, picture),
                    *type = g_strconcat("multipart/form-data; boundary=", boundary, NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body,
                    "--%s\r\nContent-Disposition: form-data; name=\"file\"; filename=\"%s\"\r\n"
                    "Content-Type: application/octet-stream\r\n\r\n",
                    boundary, name);
    g_string_append_len(body, g_bytes_get_data(picture, NULL), (gssize)g_bytes_get_size(picture));
    g_string_append_printf(body, "\r\n--%s--\r\n", boundary);
    g_autoptr(tr_answer) answer =
        tr_api_call(&thread->api, "POST", place, type, (tr_str){body->str, body->len}, error);
    const char *url = answer ? tr_json_string_in(answer->json, "url") : NULL;
    if (answer && !url)
        g_set_error(error, TR_ERROR, TR_ERROR_OUTPUT, "the upload got no URL");
    return g_strdup(url);
}
