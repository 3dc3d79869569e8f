/* Calls to a service's REST API. It waits out rate limits, and its token goes to one origin only.
 */
#pragma once

#include "base/json.h"
#include "forge/http.h"

#define TR_API_ERROR tr_api_error_quark()
GQuark tr_api_error_quark(void);

typedef enum {
    TR_API_REFUSED,   /* the token may not do this */
    TR_API_MISSING,   /* or the token may not see it */
    TR_API_UNCERTAIN, /* no answer, or a server's failure: a POST may have worked, so it is not
                         repeated */
    TR_API_FAILED,
} tr_api_error;

typedef enum { TR_GITHUB, TR_GITLAB } tr_service;

typedef struct {
    tr_service service;
    char *url; /* with no slash at its end */
    char *token;
} tr_api;

/** Fails for a URL that a token must not go to, since it is neither HTTPS nor this machine's. */
bool tr_api_check(const tr_api *api, GError **error);

typedef struct {
    tr_response response;
    tr_json_doc *doc;
    const tr_json *json;
    char *next; /* the URL of the next page, or NULL */
} tr_answer;

void tr_answer_free(tr_answer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_answer, tr_answer_free)

/** `place` is a path below the API's URL, or an answer's `next`. `body` is of `type`; both may be
 * missing. */
tr_answer *tr_api_call(const tr_api *api, const char *method, const char *place, const char *type,
                       tr_str body, GError **error);

/** The same with a JSON object of texts: name, value, ..., NULL. A NULL value is left out. */
tr_answer *tr_api_send(const tr_api *api, const char *method, const char *place,
                       const char *const *fields, GError **error);

static inline tr_answer *tr_api_get(const tr_api *api, const char *place, GError **error)
{
    return tr_api_call(api, "GET", place, NULL, (tr_str){0}, error);
}

/** An object's "id" as a new text of digits, since a double may not hold it; NULL if it has none.
 */
char *tr_answer_id(const tr_answer *answer, const tr_json *object);
