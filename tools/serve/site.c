#include "serve/site.h"

#if TR_HAVE_MICROHTTPD
#include <errno.h>
#include <unistd.h>

#include "base/text.h"
#include "report/questions.h"

page_site *site_new(tr_page *page, int threads, GError **error)
{
    uint8_t random[SITE_TOKEN_DIGITS / 2];
    if (getentropy(random, sizeof random) != 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "cannot draw a token: %s", g_strerror(errno));
        return NULL;
    }
    g_autofree char *token = g_compute_checksum_for_data(G_CHECKSUM_SHA256, random, sizeof random);
    char *html = tr_page_finish(page);
    page_site *site = g_new(page_site, 1);
    *site = (page_site){
        .page = page, .html = g_bytes_new_take(html, strlen(html)), .context = tr_context_new()};
    g_snprintf(site->root, sizeof site->root, "/%.*s/", SITE_TOKEN_DIGITS, token);
    tr_context_set_threads(site->context, threads);
    return site;
}

void site_free(page_site *site)
{
    g_bytes_unref(site->html);
    tr_context_free(site->context);
    g_free(site);
}

/* A site elsewhere can make its own name resolve to this machine, but its requests then carry that
 * name. Any port will do, since a tunnel may start at another. */
static bool is_loopback_name(const char *host)
{
    return host && g_regex_match_simple("^(127\\.0\\.0\\.1|localhost|\\[::1\\])(:[0-9]{1,5})?\\z",
                                        host, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* It takes the same time wherever the first wrong digit is. */
static bool has_token(const page_site *site, const char *path)
{
    size_t size = strlen(site->root);
    if (strlen(path) < size)
        return false;
    unsigned difference = 0;
    for (size_t i = 0; i < size; i++)
        difference |= (unsigned)(path[i] ^ site->root[i]);
    return difference == 0;
}

/* The name of the question that a path with the token asks; NULL if it asks none. */
static const char *question_in(const page_site *site, const char *path)
{
    const char *rest = path + strlen(site->root);
    return g_str_has_prefix(rest, "ask/") ? rest + strlen("ask/") : NULL;
}

static http_reply admit(void *data, const http_request *request)
{
    const page_site *site = data;
    if (!is_loopback_name(request->host))
        return http_text(403, "this server answers only under the names 127.0.0.1 and localhost");
    if (!has_token(site, request->path))
        return http_text(403, "the address lacks this server's token; open the one that "
                              "`treering serve` printed when it started");
    bool is_page = strcmp(request->path, site->root) == 0;
    if (!is_page && !question_in(site, request->path))
        return http_text(404, "this server has one page, and no files");
    bool is_read = strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
    if (is_page ? !is_read : strcmp(request->method, "POST") != 0)
        return http_text(405, "this server takes GET for its page, and POST for questions");
    return (http_reply){0};
}

static http_reply respond(void *data, const http_request *request)
{
    const page_site *site = data;
    const char *name = question_in(site, request->path);
    if (!name)
        return (http_reply){200, "text/html; charset=utf-8", g_bytes_ref(site->html)};
    g_autoptr(GError) error = NULL;
    tr_context_enter(site->context);
    GBytes *answer = tr_page_answer(site->page, name, request->body, &error);
    tr_context_enter(NULL);
    if (answer)
        return (http_reply){200, "application/octet-stream", answer};
    g_autofree char *line = tr_text_printable(error ? error->message : "the server is stopping");
    return http_text(400, line);
}

http_site site_handlers(page_site *site)
{
    return (http_site){admit, respond, site};
}
#endif
