/* What the server offers, and to whom: one page and the answers to its questions, to those who know
 * the token.
 *
 *     GET  /TOKEN/           the page
 *     POST /TOKEN/ask/NAME   the answer to the question in the body
 *
 * The token is in the path and not in a cookie, because a browser sends its cookies to every port
 * of a host, and so to the servers of other users. */
#pragma once

#include "base/context.h"
#include "report/page.h"
#include "serve/http.h"

enum { SITE_TOKEN_DIGITS = 40 };

typedef struct {
    char root[SITE_TOKEN_DIGITS + 3]; /* "/TOKEN/" */
    const tr_page *page;
    GBytes *html;
    tr_context *context; /* in which questions are answered */
} page_site;

/** Finishes the page, which has to outlive the site, and draws a new token. */
page_site *site_new(tr_page *page, int threads, GError **error);
void site_free(page_site *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(page_site, site_free)

http_site site_handlers(page_site *site);
