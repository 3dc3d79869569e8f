#include "formats/own/checkout.h"

#include "base/date.h"
#include "base/number.h"
#include "formats/json_profile.h"

static const char *first_set(const char *const *names)
{
    for (; *names; names++)
        if (g_getenv(*names) && *g_getenv(*names))
            return g_getenv(*names);
    return NULL;
}

static double find_pull_request(void)
{
    const char *given =
        first_set((const char *[]){"CI_MERGE_REQUEST_IID", "CI_EXTERNAL_PULL_REQUEST_IID", NULL});
    const char *event = g_getenv("GITHUB_EVENT_PATH"), *ref = g_getenv("GITHUB_REF");
    tr_str text = tr_str_of(ref ? ref : "");
    double number = NAN;
    if (given ? tr_parse_number(tr_str_of(given), &number)
              : tr_str_skip(&text, "refs/pull/") &&
                    tr_parse_number(tr_str_take_until(&text, '/'), &number))
        return number;
    g_autoptr(tr_stream) in = event ? tr_stream_open(event, NULL, NULL) : NULL;
    g_autoptr(tr_json_doc) doc =
        in && tr_stream_rest(in, &text, NULL) ? tr_json_parse(text, event, NULL) : NULL;
    const tr_json *request =
        doc ? tr_json_get(tr_json_root(doc), "pull_request", TR_JSON_OBJECT) : NULL;
    return request ? tr_json_number_in(request, "number") : NAN;
}

/* CI checks out no branch, but says which it is. */
tr_checkout tr_checkout_here(void)
{
    tr_checkout c = {.commit = tr_git_resolve(".", "HEAD"),
                     .pull_request = find_pull_request(),
                     .lineage = {NAN, NAN}};
    if (c.commit) {
        c.dirty = tr_git_is_dirty(".");
        c.lineage = tr_git_lineage(".", c.commit);
        c.branch = tr_git(NULL, "symbolic-ref", "--short", "HEAD");
    }
    c.branch = c.branch ? c.branch
                        : g_strdup(first_set((const char *[]){"GITHUB_HEAD_REF", "GITHUB_REF_NAME",
                                                              "CI_COMMIT_REF_NAME", NULL}));
    c.commit = c.commit
                   ? c.commit
                   : g_strdup(first_set((const char *[]){"GITHUB_SHA", "CI_COMMIT_SHA", NULL}));
    return c;
}

void tr_checkout_clear(tr_checkout *checkout)
{
    g_free(checkout->commit);
    g_free(checkout->branch);
}

void tr_describe_checkout(const tr_checkout *c, tr_json_writer *w)
{
    tr_json_open(w, "git", '{');
    tr_json_put_text(w, "commit", c->commit);
    tr_json_put_text(w, "committed",
                     isnan(c->lineage.committed) ? NULL
                                                 : tr_format_date(c->lineage.committed).text);
    tr_json_put_number(w, "depth", c->lineage.depth);
    tr_json_put_text(w, "branch", c->branch);
    tr_json_put_flag(w, "dirty", c->dirty);
    tr_json_put_number(w, "pull_request", c->pull_request);
    tr_json_close(w, '}');
}
