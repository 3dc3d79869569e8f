/* One HTTP request, through libcurl. No redirect is followed. */
#pragma once

#include "base/error.h"
#include "base/str.h"

typedef struct {
    const char *method, *url;
    const char *const *headers; /* "Name: value", up to a NULL */
    tr_str body;
} tr_http_request;

typedef struct {
    long status;
    GHashTable *headers; /* by their names in lower case */
    GString *body;
} tr_response;

/** Fails only if no whole response comes. Clear `response` in either case. */
bool tr_http_send(tr_http_request request, tr_response *response, GError **error);
void tr_response_clear(tr_response *response);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_response, tr_response_clear)

/** Fails if this build or this machine has no libcurl. */
bool tr_http_start(GError **error);
