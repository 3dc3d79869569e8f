#include "forge/sign_in.h"

#include <glib/gstdio.h>

#include "base/ci.h"
#include "base/command.h"
#include "base/json_writer.h"

static void append_base64url(GString *out, const void *data, size_t size)
{
    g_autofree char *text = g_base64_encode(data, size);
    g_string_append_len(out, g_strdelimit(g_strdelimit(text, "+", '-'), "/", '_'),
                        (gssize)strcspn(text, "="));
}

/* The key is its own text or a file's name. It reaches openssl as its input; what is signed is no
 * secret. */
static GBytes *sign(const char *message, const char *key, GError **error)
{
    g_autofree char *path = NULL, *content = NULL;
    if (!strstr(key, "-----BEGIN") && !g_file_get_contents(key, &content, NULL, NULL)) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "TREERING_APP_KEY is neither a key in PEM form nor a file that can be read");
        return NULL;
    }
    int fd = g_file_open_tmp("treering-XXXXXX", &path, error);
    if (fd < 0)
        return NULL;
    const char *argv[] = {"openssl", "dgst",  "-sha256", "-sign", "/dev/stdin",
                          "-passin", "pass:", path,      NULL};
    GBytes *signature =
        g_close(fd, error) && g_file_set_contents(path, message, -1, error)
            ? tr_call((tr_command){argv, .input = tr_str_of(content ? content : key)}, error)
            : NULL;
    g_remove(path);
    return signature;
}

static char *app_jwt(const char *id, const char *key, GError **error)
{
    static const char HEAD[] = "{\"alg\":\"RS256\",\"typ\":\"JWT\"}";
    long long now = g_get_real_time() / G_USEC_PER_SEC;
    g_autoptr(GString) claims = g_string_new(NULL), jwt = g_string_new(NULL);
    tr_json_writer w = {.out = claims, .is_compact = true};
    tr_json_open_flat(&w, NULL, '{');
    tr_json_put_number(&w, "iat", (double)(now - 60));
    tr_json_put_number(&w, "exp", (double)(now + 480));
    tr_json_put_text(&w, "iss", id);
    tr_json_close(&w, '}');
    g_string_truncate(claims, claims->len - 1); /* the line end */
    append_base64url(jwt, HEAD, strlen(HEAD));
    append_base64url(g_string_append_c(jwt, '.'), claims->str, claims->len);
    g_autoptr(GBytes) signature = sign(jwt->str, key, error);
    if (!signature)
        return NULL;
    append_base64url(g_string_append_c(jwt, '.'), g_bytes_get_data(signature, NULL),
                     g_bytes_get_size(signature));
    return g_strdup(jwt->str);
}

static bool sign_in_as_app(tr_thread *t, const char *app, const char *key, GError **error)
{
    if (!(t->api.token = app_jwt(app, key, error)) || !tr_api_check(&t->api, error))
        return false;
    g_autofree char *place = g_strconcat(t->project, "/installation", NULL);
    g_autoptr(tr_answer) installation = tr_api_get(&t->api, place, error);
    if (!installation)
        return false;
    g_autofree char *id = tr_answer_id(installation, installation->json),
                    *tokens =
                        g_strconcat("/app/installations/", id ? id : "0", "/access_tokens", NULL);
    g_autoptr(tr_answer) granted =
        tr_api_send(&t->api, "POST", tokens, (const char *[]){NULL}, error);
    if (!granted)
        return false;
    const char *slug = tr_json_string_in(installation->json, "app_slug");
    t->author = slug ? g_strconcat(slug, "[bot]", NULL) : NULL;
    g_free(t->api.token);
    t->api.token = g_strdup(tr_json_string_in(granted->json, "token"));
    return t->api.token ? tr_api_check(&t->api, error)
                        : tr_fail(error, TR_ERROR_OUTPUT, "the app was given no token");
}

/* GitHub does not tell a workflow's or an app's token whom it stands for. */
static bool ask_author(tr_thread *t, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(tr_answer) user = tr_api_get(&t->api, "/user", &failure);
    if (user)
        t->author = g_strdup(
            tr_json_string_in(user->json, t->api.service == TR_GITHUB ? "login" : "username"));
    if (user || g_error_matches(failure, TR_API_ERROR, TR_API_REFUSED) ||
        g_error_matches(failure, TR_API_ERROR, TR_API_MISSING))
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

bool tr_sign_in(tr_thread *t, GError **error)
{
    bool is_github = t->api.service == TR_GITHUB;
    const char *app = tr_variable("TREERING_APP_ID"), *key = tr_variable("TREERING_APP_KEY"),
               *token = is_github ? tr_variable("GITHUB_TOKEN", "GH_TOKEN")
                                  : tr_variable("GITLAB_TOKEN");
    if (is_github && app && key)
        return sign_in_as_app(t, app, key, error);
    if (!token) {
        g_set_error(error, TR_API_ERROR, TR_API_REFUSED, "there is no %s",
                    is_github ? "GITHUB_TOKEN, nor TREERING_APP_ID with TREERING_APP_KEY"
                              : "GITLAB_TOKEN, and a job's own token cannot write notes");
        return false;
    }
    t->api.token = g_strstrip(g_strdup(token));
    return tr_api_check(&t->api, error) && ask_author(t, error);
}
