#include "forge/api.h"

#include <math.h>

#include "base/context.h"
#include "base/json_writer.h"
#include "base/number.h"
#include "base/secrets.h"
#include "base/text.h"

G_DEFINE_QUARK(treering - api - error, tr_api_error)

enum { MAX_TRIES = 6, MAX_FAILURES = 3, LONGEST_WAIT_S = 15 * 60 };

void tr_answer_free(tr_answer *answer)
{
    g_clear_pointer(&answer->doc, tr_json_free);
    tr_response_clear(&answer->response);
    g_free(answer->next);
    g_free(answer);
}

char *tr_answer_id(const tr_answer *answer, const tr_json *object)
{
    const tr_json *id = tr_json_get(object, "id", TR_JSON_NUMBER);
    return id ? tr_str_dup(tr_json_text(answer->doc, id)) : NULL;
}

bool tr_api_check(const tr_api *api, GError **error)
{
    static GRegex *safe, *tokens;
    g_autofree char *shown = tr_redact(api->url);
    if (!tr_text_matches(&safe,
                         "^(https://[\\w.:\\[\\]-]+|http://"
                         "(localhost|127(\\.\\d+){3}|\\[::1\\])(:\\d+)?)(/[\\w./~%-]*)?\\z",
                         api->url))
        return tr_fail(error, TR_ERROR_USAGE,
                       "a token is sent only to a plain https:// URL, which '%s' is not", shown);
    return (tr_text_matches(&tokens, "^[!-~]+\\z", api->token) ||
            tr_fail(error, TR_ERROR_USAGE, "the token has a blank or a line break in it")) &&
           tr_http_start(error);
}

static int port_of(GUri *uri)
{
    return g_uri_get_port(uri) >= 0                      ? g_uri_get_port(uri)
           : strcmp(g_uri_get_scheme(uri), "https") == 0 ? 443
                                                         : 80;
}

/* The link's path and query, put behind our own origin, so that no two parsers can disagree on the
 * host. */
static char *follow(const char *from, const char *link, GError **error)
{
    g_autoptr(GUri) base = g_uri_parse(from, G_URI_FLAGS_ENCODED, NULL),
                    target =
                        base ? g_uri_parse_relative(base, link, G_URI_FLAGS_ENCODED, NULL) : NULL;
    if (target && g_uri_get_host(target) &&
        strcmp(g_uri_get_scheme(base), g_uri_get_scheme(target)) == 0 &&
        g_ascii_strcasecmp(g_uri_get_host(base), g_uri_get_host(target)) == 0 &&
        port_of(base) == port_of(target))
        return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(base), NULL, g_uri_get_host(base),
                          g_uri_get_port(base), g_uri_get_path(target), g_uri_get_query(target),
                          NULL);
    g_set_error(error, TR_API_ERROR, TR_API_FAILED,
                "the answer leads to another origin, which gets no token");
    return NULL;
}

static const char *header(const tr_response *response, const char *name)
{
    const char *value = g_hash_table_lookup(response->headers, name);
    return value ? value : "";
}

static bool find_next(tr_answer *answer, const char *url, GError **error)
{
    g_auto(GStrv) links =
        g_regex_split_simple("<([^>]*)>[^<]*?;\\s*rel=\"?next\\b",
                             header(&answer->response, "link"), G_REGEX_RAW | G_REGEX_CASELESS, 0);
    g_auto(GStrv) own = g_regex_split_simple("&page=\\d+", url, G_REGEX_RAW, 0);
    guint64 page = 0;
    if (links[0] && links[1])
        return (answer->next = follow(url, links[1], error));
    if (g_ascii_string_to_unsigned(header(&answer->response, "x-next-page"), 10, 1, G_MAXINT, &page,
                                   NULL))
        answer->next = g_strdup_printf("%s&page=%d%s", own[0], (int)page, own[1] ? own[1] : "");
    return true;
}

/* The seconds that the service wants us to wait; NaN if the answer is not about its limits. */
static double throttling(const tr_response *r, int tries)
{
    static GRegex *limits;
    double seconds = 0;
    if (r->status != 403 && r->status != 429)
        return NAN;
    if (tr_parse_number(tr_str_of(header(r, "retry-after")), &seconds))
        return seconds;
    if (strcmp(header(r, "x-ratelimit-remaining"), "0") == 0 &&
        tr_parse_number(tr_str_of(header(r, "x-ratelimit-reset")), &seconds))
        return seconds + 1 - (double)g_get_real_time() / G_USEC_PER_SEC;
    return r->status == 429 || tr_text_matches(&limits, "rate limit", r->body->str)
               ? ldexp(60, tries - 1)
               : NAN;
}

static void sleep_s(double seconds)
{
    for (int tenths = 0; tenths < 10 * seconds && !tr_is_cancelled(); tenths++)
        g_usleep(G_USEC_PER_SEC / 10);
}

static bool send_once(const tr_api *api, tr_http_request request, const char *type,
                      tr_response *response, GError **error)
{
    g_autofree char *credential = g_strconcat(api->service == TR_GITHUB ? "Authorization: Bearer "
                                                                        : "PRIVATE-TOKEN: ",
                                              api->token, NULL),
                    *content = g_strconcat("Content-Type: ", type, NULL);
    const char *headers[] = {credential, content,
                             api->service == TR_GITHUB ? "Accept: application/vnd.github+json"
                                                       : NULL,
                             "X-GitHub-Api-Version: 2022-11-28", NULL};
    request.headers = headers;
    tr_response_clear(response);
    return tr_http_send(request, response, error);
}

static void parse(tr_answer *answer, GError **error)
{
    answer->doc = tr_json_parse_string(answer->response.body, "the answer", error);
    answer->json = answer->doc ? tr_json_root(answer->doc) : NULL;
}

/* A server may quote the request. */
static void explain(const tr_api *api, tr_answer *answer, double wait_s, GError **error)
{
    long status = answer->response.status;
    parse(answer, NULL);
    const char *message = tr_json_string_in(answer->json, "message");
    g_autoptr(GString) said =
        g_string_new(message ? message : tr_json_string_in(answer->json, "error"));
    g_string_replace(said, api->token, "***", 0);
    g_autofree char *shown = tr_text_shorten(said->str, 200);
    if (!isnan(wait_s))
        g_set_error(error, TR_API_ERROR, TR_API_FAILED,
                    "%ld, a rate limit that would take another %.0f s", status, wait_s);
    else
        g_set_error(error, TR_API_ERROR,
                    status == 403   ? TR_API_REFUSED
                    : status == 404 ? TR_API_MISSING
                    : status >= 500 ? TR_API_UNCERTAIN
                                    : TR_API_FAILED,
                    "%ld%s%s", status, *shown ? " " : "", shown);
}

static bool call(const tr_api *api, tr_http_request request, const char *type, tr_answer *answer,
                 GError **error)
{
    g_autofree char *url = g_strdup(request.url);
    const tr_response *r = &answer->response;
    for (int tries = 1, failures = 0;; tries++) {
        g_autoptr(GError) failure = NULL;
        request.url = url;
        bool answered = send_once(api, request, type, &answer->response, &failure),
             may_go_on = tries < MAX_TRIES && !tr_is_cancelled();
        double wait_s = answered ? throttling(r, tries) : NAN;
        if (answered && r->status / 100 == 2) {
            parse(answer, error);
            return answer->json && find_next(answer, url, error);
        }
        if (may_go_on && answered && r->status / 100 == 3 && *header(r, "location")) {
            g_autofree char *from = url;
            if (!(url = follow(from, header(r, "location"), error)))
                return false;
        } else if (may_go_on && wait_s <= LONGEST_WAIT_S) {
            sleep_s(wait_s);
        } else if (may_go_on && (!answered || r->status >= 500) &&
                   strcmp(request.method, "POST") != 0 && ++failures < MAX_FAILURES) {
            sleep_s(failures);
        } else {
            if (answered)
                explain(api, answer, wait_s, error);
            else
                g_set_error_literal(error, TR_API_ERROR, TR_API_UNCERTAIN, failure->message);
            return false;
        }
    }
}

tr_answer *tr_api_call(const tr_api *api, const char *method, const char *place, const char *type,
                       tr_str body, GError **error)
{
    g_autofree char *url = g_strconcat(*place == '/' ? api->url : "", place, NULL);
    g_autoptr(tr_answer) answer = g_new0(tr_answer, 1);
    if (call(api, (tr_http_request){method, url, .body = body}, type, answer, error))
        return g_steal_pointer(&answer);
    g_prefix_error(error, "%s %.*s: ", method, (int)strcspn(url, "?"), url);
    return NULL;
}

tr_answer *tr_api_send(const tr_api *api, const char *method, const char *place,
                       const char *const *fields, GError **error)
{
    g_autoptr(GString) body = g_string_new(NULL);
    tr_json_writer *w = &(tr_json_writer){.out = body};
    tr_json_open_flat(w, NULL, '{');
    for (; *fields; fields += 2)
        if (fields[1])
            tr_json_put_text(w, fields[0], fields[1]);
    tr_json_close(w, '}');
    return tr_api_call(api, method, place, "application/json", (tr_str){body->str, body->len},
                       error);
}
