/* Commits are made by git's plumbing, in an index of our own: the user's files, index and
 * checked-out branch are never touched. A commit only adds to the newest one that there is, so
 * after a lost race it is simply made again. */
#include "store/branch.h"

#include <glib/gstdio.h>

#include "base/git.h"
#include "base/secrets.h"
#include "base/text.h"

typedef struct {
    const tr_store *store;
    const char *folder; /* the work tree, or a folder within the user's */
    char *index;
    const char *variables[16];
} workspace;

static void clear_workspace(workspace *w)
{
    g_free(w->index);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(workspace, clear_workspace)

static void remove_lock(const char *path)
{
    g_autofree char *lock = g_strconcat(path, ".lock", NULL);
    g_remove(lock);
}

/* We hold the cache, so a lock of git's on our index is that of a writer that was killed. */
static workspace open_workspace(const tr_store *store, const char *folder, const char *index)
{
    workspace w = {store, folder, g_build_filename(store->cache, index, NULL)};
    const char **next = w.variables;
    *next++ = "GIT_INDEX_FILE";
    *next++ = w.index;
    if (!store->folder) {
        memcpy(next, (const char *[]){"GIT_DIR", store->repository, "GIT_WORK_TREE", folder},
               4 * sizeof *next);
        next += 4;
    }
    g_autofree char *identity =
        tr_git(NULL, "--git-dir", store->repository, "var", "GIT_COMMITTER_IDENT");
    if (!identity)
        memcpy(next,
               (const char *[]){"GIT_AUTHOR_NAME", "treering", "GIT_COMMITTER_NAME", "treering",
                                "EMAIL", "treering@localhost"},
               6 * sizeof *next);
    remove_lock(w.index);
    return w;
}

#define GIT(w, input, error, ...)                                                                  \
    tr_call_for_text(                                                                              \
        (tr_command){(const char *[]){"git", "-C", (w)->folder, "-c", "core.sparseCheckout=false", \
                                      "-c", "core.quotePath=false", __VA_ARGS__, NULL},            \
                     (w)->variables, input},                                                       \
        error)
#define NO_INPUT ((tr_str){0})

/* For the commands that need only the repository. */
#define ASK(store, error, ...) tr_git(error, "--git-dir", (store)->repository, __VA_ARGS__)

static bool succeeded(char *printed)
{
    g_free(printed);
    return printed != NULL; // NOLINT(clang-analyzer-unix.Malloc): only compared
}

/* git repeats a URL in its complaints. */
static bool fail_with(GError *cause, const tr_store *store, const char *doing, GError **error)
{
    g_autoptr(GError) owned = cause;
    g_autofree char *text = tr_redact(owned->message);
    return tr_fail(error, TR_ERROR_OUTPUT, "cannot %s %s: %s", doing, store->title, text);
}

static bool locate_remote(tr_store *store, const char *location, GError **error)
{
    GError *failure = NULL;
    store->repository = g_build_filename(store->cache, "git", NULL);
    store->remote = g_strdup(location);
    store->is_private = true;
    g_autofree char *config = g_build_filename(store->repository, "config", NULL),
                    *head = g_build_filename(store->repository, "HEAD", NULL);
    remove_lock(config);
    remove_lock(head);
    if (!succeeded(tr_git(&failure, "init", "-q", "--bare", "--template=", store->repository)))
        return fail_with(failure, store, "make a cache for", error);
    if (store->branch)
        return true;
    g_autofree char *listed =
        g_file_test(location, G_FILE_TEST_IS_DIR)
            ? tr_git(&failure, "--git-dir", location, "symbolic-ref", "HEAD")
            : tr_git(&failure, "ls-remote", "--symref", "--", location, "HEAD");
    if (!listed)
        return fail_with(failure, store, "reach", error);
    const char *name = strstr(listed, "refs/heads/");
    name = name ? name + strlen("refs/heads/") : "main";
    store->branch = g_strndup(name, strcspn(name, "\t\n"));
    return true;
}

static bool locate_checkout(tr_store *store, const char *location, GError **error)
{
    g_autofree char *existing = g_strdup(location);
    while (!g_file_test(existing, G_FILE_TEST_IS_DIR)) {
        g_autofree char *child = g_steal_pointer(&existing);
        existing = g_path_get_dirname(child);
    }
    store->repository = tr_git(NULL, "-C", existing, "rev-parse", "--absolute-git-dir");
    if (!store->repository)
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s is not in a git repository, which --branch and --push need",
                       store->title);
    g_autofree char *current = ASK(store, NULL, "symbolic-ref", "--short", "HEAD"),
                    *url = ASK(store, NULL, "remote", "get-url", "origin");
    store->remote = url ? g_strdup("origin") : NULL;
    store->branch = store->branch ? store->branch : g_strdup(current);
    if (!store->branch)
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s has no branch checked out; name one with --branch", store->title);
    if (g_strcmp0(store->branch, current) != 0)
        g_clear_pointer(&store->folder, g_free);
    else if (!store->pushes)
        g_clear_pointer(&store->repository, g_free);
    return store->remote || !store->pushes ||
           tr_fail(error, TR_ERROR_USAGE, "%s has no remote named origin to push to", store->title);
}

bool tr_branch_locate(tr_store *store, const char *location, bool is_remote, GError **error)
{
    g_autofree char *full = g_strconcat("refs/heads/", store->branch, NULL);
    if (store->branch &&
        (*store->branch == '-' || !succeeded(tr_git(NULL, "check-ref-format", full))))
        return tr_fail(error, TR_ERROR_USAGE, "'%s' cannot be the name of a branch", store->branch);
    return (is_remote ? locate_remote : locate_checkout)(store, location, error);
}

static char *tip_of(const tr_store *store, const char *prefix)
{
    g_autofree char *name = g_strconcat(prefix, store->branch, NULL);
    return store->is_private ? NULL : ASK(store, NULL, "rev-parse", "--verify", "-q", name);
}

static bool is_ancestor(const tr_store *store, const char *old, const char *new)
{
    return succeeded(ASK(store, NULL, "merge-base", "--is-ancestor", old, new));
}

/* `*tip` stays NULL if the remote lacks the branch. Only the pattern lets git fetch without it. */
static bool fetch(const tr_store *store, char **tip, GError **error)
{
    GError *failure = NULL;
    g_autofree char *own =
                        g_strconcat("refs/treering/", strrchr(store->cache, '/') + 1, "/tip", NULL),
                    *file = g_build_filename(store->repository, own, NULL),
                    *pattern = g_strdup_printf("+refs/heads/%s*:%s*", store->branch, own);
    remove_lock(file);
    if (!succeeded(ASK(store, &failure, "-c", "gc.auto=0", "-c", "maintenance.auto=false", "fetch",
                       "-q", "--prune", "--no-tags", "--no-recurse-submodules", "--refmap=", "--",
                       store->remote, pattern)))
        return fail_with(failure, store, "fetch from", error);
    *tip = ASK(store, NULL, "rev-parse", "--verify", "-q", own);
    return true;
}

char *tr_branch_check_out(tr_store *store, GError **error)
{
    g_autofree char *local = tip_of(store, "refs/heads/"),
                    *tip = tip_of(store, "refs/remotes/origin/");
    g_autofree char *folder = g_build_filename(store->cache, "files", NULL);
    if (!local && !tip && store->remote && !fetch(store, &tip, error))
        return NULL;
    const char *newest = local && (!tip || !is_ancestor(store, local, tip)) ? local : tip;
    if (!newest) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "%s has no branch '%s'", store->title,
                    store->branch);
        return NULL;
    }
    GError *failure = NULL;
    g_mkdir(folder, 0700);
    g_auto(workspace) w = open_workspace(store, folder, "files.index");
    if (succeeded(GIT(&w, NO_INPUT, &failure, "-c", "core.symlinks=false", "read-tree", "-u",
                      "--reset", newest)))
        return g_steal_pointer(&folder);
    fail_with(failure, store, "read", error);
    return NULL;
}

/* Fills the index with `base`, what only `unpushed` has, and those of `paths` that are new. */
static bool stage(const workspace *w, const char *base, const char *unpushed,
                  const GPtrArray *paths, size_t *written, GError **error)
{
    g_remove(w->index);
    if (!succeeded(GIT(w, NO_INPUT, error, "read-tree", base ? base : "--empty")))
        return false;
    g_autofree char *waiting =
        unpushed ? GIT(w, NO_INPUT, error, "ls-tree", "-r", unpushed, TR_STORE_RESULTS) : NULL;
    if (unpushed &&
        !(waiting && succeeded(GIT(w, tr_str_of(waiting), error, "update-index", "--index-info"))))
        return false;
    g_autofree char *listed = GIT(w, NO_INPUT, error, "ls-files", TR_STORE_RESULTS);
    g_auto(GStrv) present = g_strsplit(listed ? listed : "", "\n", -1);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (char **path = present; *path; path++)
        if (tr_result_name(*path))
            g_hash_table_add(names, (char *)tr_result_name(*path));
    *written = 0;
    for (size_t p = 0; p < paths->len; p++) {
        const char *name = tr_result_name(paths->pdata[p]);
        if (name && g_hash_table_contains(names, name))
            continue;
        g_string_append_len(wanted, paths->pdata[p], (gssize)strlen(paths->pdata[p]) + 1);
        *written += name != NULL;
    }
    return listed && succeeded(GIT(w, ((tr_str){wanted->str, wanted->len}), error, "update-index",
                                   "--add", "-z", "--stdin"));
}

/* The commit of the index; `base` itself if that has the same files. */
static char *commit_index(const workspace *w, const char *base, const char *unpushed,
                          const char *message, GError **error)
{
    g_autofree char *tree = GIT(w, NO_INPUT, error, "write-tree"),
                    *name = g_strconcat(base, "^{tree}", NULL),
                    *old = base ? ASK(w->store, NULL, "rev-parse", name) : NULL;
    if (!tree || (!unpushed && g_strcmp0(tree, old) == 0))
        return tree ? g_strdup(base) : NULL;
    return GIT(w, tr_str_of(message), error, "commit-tree", tree, base ? "-p" : NULL, base,
               unpushed ? "-p" : NULL, unpushed);
}

typedef enum { DONE, REFUSED, FAILED } outcome;

static outcome publish(const tr_store *store, const char *commit, const char *local, GError **error)
{
    g_autofree char *name = g_strconcat("refs/heads/", store->branch, NULL),
                    *target = g_strconcat(commit, ":", name, NULL);
    if (store->pushes &&
        !succeeded(ASK(store, error, "push", "-q", "--no-verify", "--no-follow-tags",
                       "--recurse-submodules=no", "--", store->remote, target)))
        return REFUSED;
    if (store->is_private || store->folder)
        return DONE;
    return succeeded(ASK(store, store->pushes ? NULL : error, "update-ref", name, commit,
                         local ? local : "")) ||
                   store->pushes
               ? DONE
               : REFUSED;
}

/* A checkout's own commits are the user's to push, so they are left out. */
static outcome try_commit(const workspace *w, const GPtrArray *paths, const char *message,
                          size_t *written, char **base, char **commit, GError **error)
{
    const tr_store *store = w->store;
    g_autofree char *local = store->folder ? NULL : tip_of(store, "refs/heads/");
    if (store->pushes && !fetch(store, base, error))
        return FAILED;
    *base = store->pushes ? *base : tip_of(store, "refs/remotes/origin/");
    g_autofree char *remote = g_strdup(*base);
    if (local && (!*base || is_ancestor(store, *base, local))) {
        g_free(*base);
        *base = g_strdup(local);
    }
    const char *unpushed = local && !is_ancestor(store, local, *base) ? local : NULL;
    if (!stage(w, *base, unpushed, paths, written, error) ||
        !(*commit = commit_index(w, *base, unpushed, message, error)))
        return FAILED;
    return store->pushes && g_strcmp0(*commit, remote) == 0 ? DONE
                                                            : publish(store, *commit, local, error);
}

static void catch_up(const tr_store *store, const GPtrArray *paths, const char *commit,
                     tr_notes *notes)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t p = 0; p < paths->len; p++)
        g_string_append_len(list, paths->pdata[p], (gssize)strlen(paths->pdata[p]) + 1);
    const char *add[] = {"git",   "-C", store->folder, "update-index",
                         "--add", "-z", "--stdin",     NULL};
    if (!succeeded(tr_call_for_text((tr_command){add, .input = {list->str, list->len}}, NULL)) ||
        !succeeded(tr_git(NULL, "-C", store->folder, "merge", "-q", "--ff-only", commit)))
        tr_note(notes, "pushed, but %s could not be fast-forwarded; `git pull` there does it",
                store->title);
}

/* A refusal is a race as long as the branch moves on; otherwise it gets only a few more tries. */
bool tr_branch_commit(tr_store *store, const char *folder, const GPtrArray *paths,
                      const char *message, size_t *written, tr_notes *notes, GError **error)
{
    enum { MAX_TRIES = 200, MAX_TRIES_IN_VAIN = 4, LONGEST_PAUSE_US = 1000 * 1000 };
    g_auto(workspace) w = open_workspace(store, folder, "commit.index");
    g_autofree char *last = NULL;
    for (int tries = 1, in_vain = 0;; tries++) {
        g_autofree char *base = NULL, *commit = NULL;
        GError *failure = NULL;
        outcome result = try_commit(&w, paths, message, written, &base, &commit, &failure);
        if (result == DONE && store->folder)
            catch_up(store, paths, commit, notes);
        if (result == DONE)
            return true;
        in_vain = g_strcmp0(base, last) == 0 ? in_vain + 1 : 0;
        if (result == FAILED || tries == MAX_TRIES || in_vain == MAX_TRIES_IN_VAIN)
            return fail_with(failure, store, "write to", error);
        g_error_free(failure);
        g_free(last);
        last = g_steal_pointer(&base);
        g_usleep(g_random_int_range(0, MIN(100 * 1000 * tries, LONGEST_PAUSE_US)));
    }
}
