/* A small HTTP server on the loopback address, through libmicrohttpd. It hands over whole requests
 * of a bounded size, one at a time and on a thread of its own, and it logs nothing. */
#pragma once

#include "base/error.h"

enum { HTTP_MAX_BODY_BYTES = 1024 * 1024 };

typedef struct {
    const char *method, *path;
    const char *host; /* the header; NULL if there is none */
    GString *body;
} http_request;

typedef struct {
    unsigned status;
    const char *type;
    GBytes *body; /* the server takes it over */
} http_reply;

typedef struct {
    /** Sees a request before its body is read. A status of 0 lets it in. */
    http_reply (*admit)(void *data, const http_request *request);
    http_reply (*respond)(void *data, const http_request *request);
    void *data;
} http_site;

/** A reply of one line of plain text. */
http_reply http_text(unsigned status, const char *line);

typedef struct http_server http_server;

/** Takes `port`, or any free one for 0. Requests wait until http_start. */
http_server *http_listen(int port, GError **error);
int http_port(const http_server *server);

bool http_start(http_server *server, http_site site, GError **error);

/** Waits for the reply that is being worked on, and closes all connections. */
void http_stop(http_server *server);

void http_free(http_server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(http_server, http_free)
