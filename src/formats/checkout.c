#include "formats/checkout.h"

#include <math.h>

#include "base/ci.h"
#include "base/date.h"

/* CI checks out no branch, but says which it is. */
tr_checkout tr_checkout_here(void)
{
    int request = tr_ci_merge_request();
    request = request > 0 ? request : tr_ci_pull_request();
    tr_checkout c = {.commit = tr_git_resolve(".", "HEAD"),
                     .pull_request = request > 0 ? (double)request : NAN,
                     .lineage = {NAN, NAN}};
    if (c.commit) {
        c.dirty = tr_git_is_dirty(".");
        c.lineage = tr_git_lineage(".", c.commit);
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
