#include "forge/http.h"

void tr_response_clear(tr_response *response)
{
    g_clear_pointer(&response->headers, g_hash_table_unref);
    if (response->body)
        g_string_free(response->body, true);
    *response = (tr_response){0};
}

#if TR_HAVE_CURL
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <dlfcn.h>

#define CURL_FUNCTIONS(X)                                                                          \
    X(easy_init)                                                                                   \
    X(easy_setopt)                                                                                 \
    X(easy_perform)                                                                                \
    X(easy_getinfo) X(easy_cleanup) X(easy_strerror) X(slist_append) X(slist_free_all)

static struct {
#define DECLARE(name) __typeof__(curl_##name) *(name);
    CURL_FUNCTIONS(DECLARE)
} curl;

bool tr_http_start(GError **error)
{
    void *library = dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return tr_fail(error, TR_ERROR_USAGE, "posting needs libcurl: %s", dlerror());
#define LOAD(name) curl.name = dlsym(library, "curl_" #name);
    CURL_FUNCTIONS(LOAD)
    return true;
}

/* A page of a hundred of GitLab's longest notes fits. */
static size_t take_body(char *data, size_t one, size_t size, void *body)
{
    enum { MAX_BYTES = 512 << 20 };
    return ((GString *)body)->len < MAX_BYTES &&
                   g_string_append_len(body, data, (gssize)(one * size))
               ? one * size
               : 0;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's
static size_t take_header(char *data, size_t one, size_t size, void *headers)
{
    tr_str value = {data, one * size}, name = tr_str_take_until(&value, ':');
    char *key = g_ascii_strdown(name.at, (gssize)name.size);
    const char *earlier = g_hash_table_lookup(headers, key);
    g_autofree char *own = g_strstrip(tr_str_dup(value));
    g_hash_table_replace(headers, key,
                         earlier ? g_strjoin(", ", earlier, own, NULL) : g_strdup(own));
    return one * size;
}

bool tr_http_send(tr_http_request request, tr_response *response, GError **error)
{
    *response = (tr_response){0, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                              g_string_new(NULL)};
    CURL *handle = curl.easy_init();
    if (!handle)
        return tr_fail(error, TR_ERROR_OUTPUT, "libcurl cannot start");
    struct curl_slist *headers = curl.slist_append(NULL, "Expect:");
    for (const char *const *header = request.headers; *header; header++)
        headers = curl.slist_append(headers, *header);
    const char *authorities = g_getenv("CURL_CA_BUNDLE");
    if (authorities)
        curl.easy_setopt(handle, CURLOPT_CAINFO, authorities);
    curl.easy_setopt(handle, CURLOPT_URL, request.url);
    curl.easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request.method);
    curl.easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
    curl.easy_setopt(handle, CURLOPT_USERAGENT, "treering/" TR_VERSION);
    curl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, 20L);
    curl.easy_setopt(handle, CURLOPT_TIMEOUT, 60L);
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, response->body);
    curl.easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
    curl.easy_setopt(handle, CURLOPT_HEADERDATA, response->headers);
    if (g_str_has_prefix(request.url, "http:"))
        curl.easy_setopt(handle, CURLOPT_PROXY, ""); /* which would see the token */
    if (request.body.at) {
        curl.easy_setopt(handle, CURLOPT_POSTFIELDS, request.body.at);
        curl.easy_setopt(handle, CURLOPT_POSTFIELDSIZE, (long)request.body.size);
    }
    CURLcode result = curl.easy_perform(handle);
    curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &response->status);
    curl.easy_cleanup(handle);
    curl.slist_free_all(headers);
    return result == CURLE_OK || tr_fail(error, TR_ERROR_OUTPUT, "%s", curl.easy_strerror(result));
}
#else
bool tr_http_start(GError **error)
{
    return tr_fail(error, TR_ERROR_USAGE,
                   "this build has no libcurl, which posting needs; --dry-run prints the comment");
}

bool tr_http_send(tr_http_request request G_GNUC_UNUSED, tr_response *response, GError **error)
{
    *response = (tr_response){0};
    return tr_http_start(error);
}
#endif
