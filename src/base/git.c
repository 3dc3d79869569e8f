#include "base/git.h"

#include <math.h>

#include "base/number.h"

char *tr_git_resolve(const char *folder, const char *name)
{
    g_autofree char *commit = g_strconcat(name, "^{commit}", NULL);
    return *name == '-' ? NULL : tr_git(NULL, "-C", folder, "rev-parse", "--verify", "-q", commit);
}

static double number_from(char *printed)
{
    g_autofree char *text = printed;
    double number = NAN;
    return text && tr_parse_number(tr_str_of(text), &number) ? number : NAN;
}

tr_lineage tr_git_lineage(const char *folder, const char *commit)
{
    g_autofree char *is_shallow =
        tr_git(NULL, "-C", folder, "rev-parse", "--is-shallow-repository");
    tr_lineage lineage = {number_from(tr_git(NULL, "-C", folder, "log", "-1", "--no-show-signature",
                                             "--format=%ct", commit, "--")),
                          NAN};
    if (g_strcmp0(is_shallow, "true") != 0)
        lineage.depth =
            number_from(tr_git(NULL, "-C", folder, "rev-list", "--count", commit, "--"));
    return lineage;
}

/* The object itself names them, even where a shallow clone ends. */
char **tr_git_parents(const char *folder, const char *commit)
{
    g_autofree char *object = tr_git(NULL, "-C", folder, "cat-file", "commit", commit);
    if (!object)
        return NULL;
    g_autoptr(GStrvBuilder) parents = g_strv_builder_new();
    tr_str rest = tr_str_of(object);
    tr_str_take_until(&rest, '\n'); /* its tree */
    while (tr_str_skip(&rest, "parent ")) {
        g_autofree char *parent = tr_str_dup(tr_str_take_until(&rest, '\n'));
        g_strv_builder_add(parents, parent);
    }
    return g_strv_builder_end(parents);
}

bool tr_git_is_dirty(const char *folder)
{
    g_autofree char *changes = tr_git(NULL, "-C", folder, "--no-optional-locks", "status",
                                      "--porcelain", "--untracked-files=no");
    return changes && *changes;
}
