#include "serve/http.h"

#if TR_HAVE_MICROHTTPD
#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <microhttpd.h>
#include <sys/socket.h>
#include <unistd.h>

http_reply http_text(unsigned status, const char *line)
{
    char *text = g_strconcat(line, "\n", NULL);
    return (http_reply){status, "text/plain; charset=utf-8", g_bytes_new_take(text, strlen(text))};
}

#define MHD_FUNCTIONS(X)                                                                           \
    X(start_daemon)                                                                                \
    X(stop_daemon)                                                                                 \
    X(lookup_connection_value)                                                                     \
    X(create_response_from_buffer) X(add_response_header) X(queue_response) X(destroy_response)

enum { MAX_CONNECTIONS = 128, IDLE_SECONDS = 60 };

struct http_server {
#define DECLARE(name) __typeof__(MHD_##name) *(name);
    MHD_FUNCTIONS(DECLARE)
    int socket; /* -1 once the daemon has it */
    int port;
    http_site site;
    struct MHD_Daemon *daemon;
};

static bool load_library(http_server *server, GError **error)
{
    void *library = dlopen("libmicrohttpd.so.12", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return tr_fail(error, TR_ERROR_USAGE,
                       "`serve` needs libmicrohttpd, while `report` does not: %s", dlerror());
#define LOAD(name) server->name = dlsym(library, "MHD_" #name);
    MHD_FUNCTIONS(LOAD)
    return true;
}

static bool open_socket(http_server *server, int port, GError **error)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    server->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (server->socket < 0 ||
        setsockopt(server->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(server->socket, (struct sockaddr *)&address, size) != 0 ||
        listen(server->socket, MAX_CONNECTIONS) != 0 ||
        getsockname(server->socket, (struct sockaddr *)&address, &size) != 0)
        return tr_fail(error, TR_ERROR_USAGE, "cannot listen on port %d of 127.0.0.1: %s%s", port,
                       g_strerror(errno), port ? "; without --port, a free one is taken" : "");
    server->port = ntohs(address.sin_port);
    return true;
}

http_server *http_listen(int port, GError **error)
{
    g_autoptr(http_server) server = g_new0(http_server, 1);
    server->socket = -1;
    return load_library(server, error) && open_socket(server, port, error)
               ? g_steal_pointer(&server)
               : NULL;
}

int http_port(const http_server *server)
{
    return server->port;
}

/* The headers keep the address, which has the token, and the data away from other sites and from
 * the browser's cache. */
static enum MHD_Result send_reply(const http_server *server, struct MHD_Connection *connection,
                                  http_reply reply)
{
    const char *const headers[][2] = {{"Content-Type", reply.type},
                                      {"Cache-Control", "no-store"},
                                      {"Referrer-Policy", "no-referrer"},
                                      {"X-Content-Type-Options", "nosniff"},
                                      {"Content-Security-Policy", "frame-ancestors 'none'"},
                                      {"Cross-Origin-Opener-Policy", "same-origin"},
                                      {"Cross-Origin-Resource-Policy", "same-origin"}};
    g_autoptr(GBytes) body = reply.body;
    struct MHD_Response *response = server->create_response_from_buffer(
        g_bytes_get_size(body), (void *)g_bytes_get_data(body, NULL), MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        server->add_response_header(response, headers[i][0], headers[i][1]);
    enum MHD_Result result = server->queue_response(connection, reply.status, response);
    server->destroy_response(response);
    return result;
}

static http_reply admit(const http_server *server, struct MHD_Connection *connection,
                        const http_request *request)
{
    http_reply refusal = server->site.admit(server->site.data, request);
    const char *length =
        server->lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
    if (!refusal.status && length && g_ascii_strtoull(length, NULL, 10) > HTTP_MAX_BODY_BYTES)
        return http_text(413, "the question is larger than the limit of 1 MB");
    return refusal;
}

/* Called when the headers are in, then for each piece of the body, and once more at its end. */
static enum MHD_Result take_request(void *data, struct MHD_Connection *connection, const char *path,
                                    const char *method, G_GNUC_UNUSED const char *version,
                                    const char *piece, size_t *piece_size, void **body)
{
    const http_server *server = data;
    http_request request = {
        method, path, server->lookup_connection_value(connection, MHD_HEADER_KIND, "Host"), *body};
    if (!request.body) {
        http_reply refusal = admit(server, connection, &request);
        if (refusal.status)
            return send_reply(server, connection, refusal);
        *body = g_string_new(NULL);
        return MHD_YES;
    }
    if (*piece_size == 0)
        return send_reply(server, connection, server->site.respond(server->site.data, &request));
    if (request.body->len + *piece_size > HTTP_MAX_BODY_BYTES) /* it came without a length */
        return MHD_NO;
    g_string_append_len(request.body, piece, (gssize)*piece_size);
    *piece_size = 0;
    return MHD_YES;
}

static void end_request(G_GNUC_UNUSED void *data, G_GNUC_UNUSED struct MHD_Connection *connection,
                        void **body, G_GNUC_UNUSED enum MHD_RequestTerminationCode why)
{
    if (*body)
        g_string_free(g_steal_pointer(body), true);
}

bool http_start(http_server *server, http_site site, GError **error)
{
    server->site = site;
    server->daemon = server->start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, take_request, server,
        MHD_OPTION_LISTEN_SOCKET, server->socket, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_NOTIFY_COMPLETED, end_request, NULL, MHD_OPTION_END);
    server->socket = -1;
    return server->daemon ||
           tr_fail(error, TR_ERROR_USAGE, "cannot start the server: %s", g_strerror(errno));
}

void http_stop(http_server *server)
{
    if (server->daemon)
        server->stop_daemon(g_steal_pointer(&server->daemon));
}

void http_free(http_server *server)
{
    http_stop(server);
    if (server->socket >= 0)
        close(server->socket);
    g_free(server);
}
#endif
