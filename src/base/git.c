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
    return (tr_lineage){
        number_from(tr_git(NULL, "-C", folder, "log", "-1", "--no-show-signature", "--format=%ct",
                           commit, "--")),
        number_from(tr_git(NULL, "-C", folder, "rev-list", "--count", commit, "--")),
    };
}

bool tr_git_is_dirty(const char *folder)
{
    g_autofree char *changes = tr_git(NULL, "-C", folder, "--no-optional-locks", "status",
                                      "--porcelain", "--untracked-files=no");
    return changes && *changes;
}
