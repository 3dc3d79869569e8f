#include "formats/checkout.h"

#include <math.h>

#include "base/ci.h"
#include "base/date.h"

tr_checkout tr_checkout_of(const char *name)
{
    tr_checkout c = {tr_git_resolve(".", name), .lineage = {NAN, NAN}, .pull_request = NAN};
    if (c.commit) {
        c.lineage = tr_git_lineage(".", c.commit);
        c.parents = tr_git_parents(".", c.commit);
    }
    return c;
}

/* CI checks out no branch, but says which it is. */
tr_checkout tr_checkout_here(void)
{
    int request = tr_ci_merge_request();
    request = request > 0 ? request : tr_ci_pull_request();
    tr_checkout c = tr_checkout_of("HEAD");
    c.pull_request = request > 0 ? (double)request : NAN;
    if (c.commit) {
        c.dirty = tr_git_is_dirty(".");
        c.branch = tr_git(NULL, "symbolic-ref", "--short", "HEAD");
    }
    if (!c.branch)
        c.branch =
            g_strdup(tr_variable("GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME"));
    if (!c.commit)
        c.commit = g_strdup(tr_variable("GITHUB_SHA", "CI_COMMIT_SHA"));
    return c;
}

void tr_checkout_clear(tr_checkout *checkout)
{
    g_free(checkout->commit);
    g_free(checkout->branch);
    g_strfreev(checkout->parents);
}

void tr_describe_commit(const tr_checkout *c, tr_json_writer *w)
{
    tr_json_put_text(w, "commit", c->commit);
    tr_json_put_text(w, "committed",
                     isnan(c->lineage.committed) ? NULL
                                                 : tr_format_date(c->lineage.committed).text);
    tr_json_put_number(w, "depth", c->lineage.depth);
    if (c->parents)
        tr_json_put_texts(w, "parents", (const char *const *)c->parents);
}

void tr_describe_checkout(const tr_checkout *c, tr_json_writer *w)
{
    tr_json_open(w, "git", '{');
    tr_describe_commit(c, w);
    tr_json_put_text(w, "branch", c->branch);
    tr_json_put_flag(w, "dirty", c->dirty);
    tr_json_put_number(w, "pull_request", c->pull_request);
    tr_json_close(w, '}');
}
