#include "measure/worktree.h"

#include "base/git.h"
#include "base/secrets.h"
#include "measure/untracked.h"

typedef struct {
    char *source, *commit, *path;
} checkout;

static void clear_checkout(checkout *c)
{
    g_free(c->source);
    g_free(c->commit);
    g_free(c->path);
}

static tr_str view_of(GBytes *bytes)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return (tr_str){data, size};
}

/* Plumbing, which no setting of the user's can colour or reword. */
static bool apply_changes(const checkout *c, GError **error)
{
    const char *diff[] = {
        "git",  "-C", c->source, "diff-index", "-p", "--binary", "--ignore-submodules=all",
        "HEAD", "--", NULL};
    const char *apply[] = {"git", "-C", c->path, "apply", "--index", "--whitespace=nowarn", NULL};
    g_autoptr(GBytes) patch = tr_call((tr_command){diff}, error);
    if (!patch || g_bytes_get_size(patch) == 0)
        return patch;
    g_autoptr(GBytes) printed = tr_call((tr_command){apply, .input = view_of(patch)}, error);
    return printed;
}

/* Its entries are "MODE HASH STAGE\tPATH". */
static bool queue_submodules(checkout parent, GArray *queue, tr_notes *notes, GError **error)
{
    const char *list[] = {"git",      "-C",      parent.commit ? parent.path : parent.source,
                          "ls-files", "--stage", "-z",
                          NULL};
    g_autoptr(GBytes) listed = tr_call((tr_command){list}, error);
    for (tr_str rest = listed ? view_of(listed) : (tr_str){0}; rest.size > 0;) {
        tr_str entry = tr_str_take_until(&rest, '\0');
        if (!tr_str_skip(&entry, "160000 "))
            continue;
        g_autofree char *commit = tr_str_dup(tr_str_take_until(&entry, ' '));
        tr_str_take_until(&entry, '\t');
        g_autofree char *name = tr_str_dup(entry),
                        *git = g_build_filename(parent.source, name, ".git", NULL);
        if (!g_file_test(git, G_FILE_TEST_EXISTS)) {
            tr_note(notes, "the submodule %s is not checked out here, and so is left empty", name);
            continue;
        }
        checkout own = {g_path_get_dirname(git), parent.commit ? g_strdup(commit) : NULL,
                        g_build_filename(parent.path, name, NULL)};
        g_array_append_val(queue, own);
    }
    return listed;
}

bool tr_add_worktree(const char *top, const char *commit, const char *path, GArray *made,
                     size_t *untracked, tr_notes *notes, GError **error)
{
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(checkout));
    g_array_set_clear_func(queue, (GDestroyNotify)clear_checkout);
    g_array_append_vals(queue, &(checkout){g_strdup(top), g_strdup(commit), g_strdup(path)}, 1);
    for (size_t i = 0; i < queue->len; i++) {
        checkout c = g_array_index(queue, checkout, i);
        tr_pairs_set(made, c.path, c.source);
        g_autofree char *printed = tr_git(error, "-C", c.source, "worktree", "add", "-q",
                                          "--detach", c.path, c.commit ? c.commit : "HEAD");
        bool ok =
            printed && (c.commit || (apply_changes(&c, error) &&
                                     tr_copy_untracked(c.source, c.path, untracked, notes, error)));
        if (!ok || !queue_submodules(c, queue, notes, error)) {
            g_prefix_error(error, "cannot check out %s: ", c.source);
            return false;
        }
    }
    return true;
}

void tr_remove_worktrees(const GArray *made)
{
    for (size_t i = made->len; i-- > 0;) {
        const tr_pair *tree = &g_array_index(made, tr_pair, i);
        g_free(tr_git(NULL, "-C", tree->text, "worktree", "remove", "--force", tree->name));
    }
}

const char *tr_path_within(const char *top, const char *path)
{
    size_t length = strlen(top);
    return strncmp(top, path, length) == 0 && (path[length] == '/' || !path[length]) ? path + length
                                                                                     : NULL;
}

bool tr_move_benchmark(tr_benchmark *b, const char *top, const char *tree, tr_notes *notes,
                       GError **error)
{
    g_autofree char *folder = b->folder ? realpath(b->folder, NULL) : NULL,
                    *program = g_find_program_in_path(*b->command);
    if (folder) {
        g_free(b->folder);
        b->folder = tr_path_within(top, folder)
                        ? g_strconcat(tree, tr_path_within(top, folder), NULL)
                        : g_strdup(folder);
        g_mkdir_with_parents(b->folder, 0777);
    }
    if (g_path_is_absolute(*b->command) && tr_path_within(top, *b->command))
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s would be the same program for both versions; give its relative path",
                       *b->command);
    if (program && !strchr(*b->command, '/') && tr_path_within(top, program))
        tr_note(notes, "both versions run %s, which is on the PATH", program);
    g_auto(GStrv) words = tr_redact_words(NULL, (const char *const *)b->command);
    for (char **word = words; *word; word++)
        if (strstr(*word, top))
            tr_note(notes, "both versions get the same %s; a relative path names each one's own",
                    *word);
    return true;
}

/* CI has other branches only as the remote's. */
char *tr_resolve_commit(const char *reference, GError **error)
{
    g_autofree char *remote = g_strconcat("origin/", reference, NULL),
                    *commit = tr_git_resolve(".", reference);
    commit = commit ? commit : tr_git_resolve(".", remote);
    if (!commit)
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "there is no commit '%s' here; a shallow clone may have to fetch it",
                    reference);
    return g_steal_pointer(&commit);
}
