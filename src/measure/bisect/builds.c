/* A commit's folder holds its work tree and the build's log. Beside them, `trees` lists the work
 * trees as git has to be told of them, and `ending` says how the build failed, or is empty. */
#include "measure/bisect/builds.h"

#include "base/files.h"
#include "measure/compare/ending.h"
#include "measure/worktree.h"

static void free_build(void *data)
{
    tr_build *b = data;
    g_free(b->tree);
    g_free(b->directory);
    g_free(b->failure);
    g_free(b->log);
    g_free(b);
}

void tr_builds_close(tr_builds *builds)
{
    g_free(builds->folder);
    g_free(builds->top);
    g_free(builds->prefix);
    g_hash_table_unref(builds->built);
    g_clear_pointer(&builds->lock, tr_lab_free);
    g_free(builds);
}

static char *path_of(const tr_builds *builds, const char *commit, const char *name)
{
    return g_build_filename(builds->folder, "commits", commit, name, NULL);
}

/* What a failed bisection has left is only there to be read. */
static void forget_failed_start(const tr_builds *builds)
{
    g_autofree char *mark = g_build_filename(builds->folder, "over", NULL);
    if (g_file_test(mark, G_FILE_TEST_EXISTS))
        tr_remove_tree(builds->folder);
}

tr_builds *tr_builds_open(const char *identity, const char *command, bool is_job, tr_notes *notes,
                          GError **error)
{
    g_autofree char *here = g_get_current_dir(),
                    *all = g_strjoin("\n", here, identity, command, NULL),
                    *folder = tr_cache_path_for("bisect", all);
    g_autoptr(tr_builds) builds = g_new(tr_builds, 1);
    *builds = (tr_builds){g_canonicalize_filename(folder, NULL),
                          tr_git(NULL, "rev-parse", "--show-toplevel"),
                          tr_git(NULL, "rev-parse", "--show-prefix"),
                          command,
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_build),
                          tr_lab_new(folder, true, notes),
                          notes};
    forget_failed_start(builds);
    bool ok = (builds->top && builds->prefix) ||
              tr_fail(error, TR_ERROR_USAGE, "the current folder is in no work tree of git");
    ok = ok && (g_mkdir_with_parents(folder, 0700) == 0 || tr_fail_in_cache(error, folder)) &&
         tr_lab_lock(builds->lock, "this bisection/", is_job ? "job" : "start", true, error);
    return ok ? g_steal_pointer(&builds) : NULL;
}

static void remove_trees(const tr_builds *builds, const char *commit)
{
    g_autofree char *path = path_of(builds, commit, "trees"), *text = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", 0);
    g_autoptr(GArray) trees = tr_pairs_new();
    for (char **line = lines; line[0] && line[1]; line += 2)
        tr_pairs_set(trees, line[0], line[1]);
    tr_remove_worktrees(trees);
}

/* An earlier try may have been cut short, and have left half an object file. */
static bool check_out(const tr_builds *builds, const char *commit, const tr_build *b,
                      GError **error)
{
    g_autofree char *folder = path_of(builds, commit, NULL),
                    *list = path_of(builds, commit, "trees");
    remove_trees(builds, commit);
    tr_remove_tree(folder);
    g_autoptr(GArray) trees = tr_pairs_new();
    size_t untracked = 0;
    bool ok = tr_make_folder(folder, error) && tr_add_worktree(builds->top, commit, b->tree, trees,
                                                               &untracked, builds->notes, error);
    g_autoptr(GString) text = g_string_new(NULL);
    TR_EACH_PAIR (tree, trees)
        g_string_append_printf(text, "%s\n%s\n", tree->name, tree->text);
    return g_file_set_contents(list, text->str, -1, ok ? error : NULL) && ok &&
           tr_make_folder(b->directory, error); /* git has no empty or ignored folders */
}

/* How it failed, as a new text, which is empty if it did not. */
static char *build(const tr_builds *builds, const tr_build *b, GError **error)
{
    tr_process shell = {(char *[]){"/bin/sh", "-c", (char *)builds->command, NULL},
                        .directory = b->directory, .log = b->log};
    tr_outcome outcome = {TR_ENDED_OK};
    if (builds->command && !tr_run_process(&shell, &outcome, error))
        return NULL;
    if (tr_pause(0)) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "interrupted");
        return NULL;
    }
    return outcome.ending == TR_ENDED_OK ? g_strdup("") : tr_explain_outcome(&outcome, b->log);
}

const tr_build *tr_build_commit(tr_builds *builds, const char *commit, GError **error)
{
    tr_build *b = g_hash_table_lookup(builds->built, commit);
    if (b)
        return b;
    b = g_new(tr_build, 1);
    *b = (tr_build){path_of(builds, commit, "tree"), .log = path_of(builds, commit, "build.txt")};
    b->directory = g_canonicalize_filename(builds->prefix, b->tree);
    g_autofree char *path = path_of(builds, commit, "ending"), *ending = NULL;
    if (!g_file_get_contents(path, &ending, NULL, NULL)) {
        ending = check_out(builds, commit, b, error) ? build(builds, b, error) : NULL;
        if (!ending || !g_file_set_contents(path, ending, -1, error)) {
            free_build(b);
            return NULL;
        }
    }
    b->failure = *ending ? g_strconcat("the build ", ending, NULL) : NULL;
    g_hash_table_insert(builds->built, g_strdup(commit), b);
    return b;
}

bool tr_is_built(const tr_builds *builds, const char *commit)
{
    g_autofree char *path = path_of(builds, commit, "ending");
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

void tr_builds_remove(tr_builds *builds, bool keeps_logs)
{
    g_autofree char *commits = path_of(builds, NULL, NULL),
                    *mark = g_build_filename(builds->folder, "over", NULL);
    g_autoptr(GDir) listing = g_dir_open(commits, 0, NULL);
    for (const char *commit; listing && (commit = g_dir_read_name(listing));)
        remove_trees(builds, commit);
    g_file_set_contents(mark, "", 0, NULL);
    if (!keeps_logs)
        tr_remove_tree(builds->folder);
}
