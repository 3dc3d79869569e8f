#include "cli/compare/versions.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "analysis/history/views.h"
#include "base/context.h"
#include "base/files.h"
#include "base/text.h"
#include "measure/log.h"
#include "measure/worktree.h"

/* Of one length, since even the length of a path can move a program's stack, and its time. */
static const char *const SIDE_WORDS[TR_SIDES] = {"old", "new"};

bool cli_enter(const char *folder, GError **error)
{
    return (g_chdir(folder) == 0 && g_setenv("PWD", folder, true)) ||
           tr_fail(error, TR_ERROR_USAGE, "cannot enter %s: %s", folder, g_strerror(errno));
}

bool cli_fail_with_log(const char *what, const tr_outcome *outcome, const char *log, GError **error)
{
    g_autoptr(GArray) no_figures = g_array_new(false, false, sizeof(tr_figure));
    g_auto(tr_log) read = tr_read_log(log, no_figures);
    const char *tail = g_strchomp(read.tail->str), *last = strrchr(tail, '\n');
    g_autofree char *line = tr_text_shorten(last ? last + 1 : tail, 200),
                    *ending = outcome->ending == TR_ENDED_TIMEOUT ? g_strdup("ran out of time")
                              : outcome->signal > 0
                                  ? g_strdup_printf("was ended by signal %d", outcome->signal)
                                  : g_strdup_printf("exited with %d", outcome->exit_status);
    return tr_fail(error, TR_ERROR_USAGE, "%s %s%s%s; its output is in %s", what, ending,
                   *line ? ": " : "", line, log);
}

void cli_versions_clear(cli_versions *v)
{
    if (v->here)
        cli_enter(v->here, NULL);
    if (v->worktrees)
        tr_remove_worktrees(v->worktrees);
    if (v->scratch && !v->keeps_logs)
        tr_remove_tree(v->scratch);
    for (cli_version *side = v->sides; side < v->sides + TR_SIDES; side++) {
        g_free(side->name);
        g_free(side->folder);
        g_clear_pointer(&side->cases, g_ptr_array_unref);
        g_clear_pointer(&side->benchmarks, g_ptr_array_unref);
        g_clear_pointer(&side->lab, tr_lab_free);
    }
    g_clear_pointer(&v->worktrees, g_array_unref);
    g_free(v->scratch);
    g_free(v->here);
}

/* Two commands go by the new one's name. */
static bool plan(cli_versions *v, size_t side, const cli_version_request *request, GError **error)
{
    cli_version *own = &v->sides[side];
    g_autoptr(tr_benchmark) parsed = tr_benchmark_new("");
    if (request->commands[side] &&
        !tr_benchmark_set(parsed, "command", request->commands[side], error))
        return false;
    own->name = g_strdup(request->commands[side]);
    own->benchmarks = cli_list_benchmarks(
        request->measuring, parsed->command ? parsed->command : request->command, error);
    if (own->benchmarks && parsed->command && side == TR_OLD) {
        tr_benchmark *b = own->benchmarks->pdata[0], *new = v->sides[TR_NEW].benchmarks->pdata[0];
        g_free(b->name);
        b->name = g_strdup(new->name);
    }
    return own->benchmarks &&
           (own->cases = cli_list_cases(request->measuring, own->benchmarks, error));
}

static bool make_labs(cli_versions *v, const char *records, tr_notes *notes, GError **error)
{
    g_autofree char *cache = tr_cache_path(NULL), *scratch = tr_cache_path("compare-XXXXXX");
    if (g_mkdir_with_parents(cache, 0700) != 0 || !g_mkdtemp(scratch))
        return tr_fail_in_cache(error, cache);
    v->scratch = g_canonicalize_filename(scratch, NULL);
    for (size_t side = 0; side < TR_SIDES; side++) {
        g_autofree char *folder =
            g_build_filename(records ? records : v->scratch, SIDE_WORDS[side], NULL);
        if (g_file_test(folder, G_FILE_TEST_EXISTS))
            return tr_fail(error, TR_ERROR_USAGE, "%s exists, and its records would mix with these",
                           folder);
        v->sides[side].lab = tr_lab_new(folder, true, notes);
    }
    return true;
}

/* What follows `top` in a path within it; otherwise NULL. */
static const char *within(const char *top, const char *path)
{
    size_t length = strlen(top);
    return strncmp(top, path, length) == 0 && (path[length] == '/' || !path[length]) ? path + length
                                                                                     : NULL;
}

/* A path into the user's own tree would be the same file for both versions. */
static bool move_benchmark(tr_benchmark *b, const char *top, const char *tree, tr_notes *notes,
                           GError **error)
{
    g_autofree char *folder = b->folder ? realpath(b->folder, NULL) : NULL,
                    *program = g_find_program_in_path(*b->command);
    if (folder && within(top, folder)) {
        g_free(b->folder);
        b->folder = g_strconcat(tree, within(top, folder), NULL);
        g_mkdir_with_parents(b->folder, 0777);
    }
    if (g_path_is_absolute(*b->command) && within(top, *b->command))
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s would be the same program for both versions; give its relative path",
                       *b->command);
    if (program && !strchr(*b->command, '/') && within(top, program))
        tr_note(notes, "both versions run %s, which is on the PATH", program);
    for (char **word = b->command; *word; word++)
        if (strstr(*word, top))
            tr_note(notes, "both versions get the same %s; a relative path names each one's own",
                    *word);
    return true;
}

/* CI has other branches only as the remote's. */
static char *resolve(const char *reference, GError **error)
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

static void describe_commits(cli_versions *v, const char *reference, const char *commit)
{
    tr_checkout *old = &v->sides[TR_OLD].lab->checkout, *new = &v->sides[TR_NEW].lab->checkout;
    tr_checkout_clear(old);
    *old = tr_checkout_of(commit);
    g_autofree char *from = tr_commit_short(commit),
                    *to = tr_commit_short(new->commit ? new->commit : "HEAD");
    v->sides[TR_OLD].name = g_str_has_prefix(commit, reference)
                                ? g_strdup(from)
                                : g_strdup_printf("%s (%s)", reference, from);
    v->sides[TR_NEW].name = g_strconcat(to, new->dirty ? " with uncommitted changes" : NULL, NULL);
}

static bool check_out(cli_versions *v, const char *reference, tr_notes *notes, GError **error)
{
    g_autofree char *top = tr_git(NULL, "rev-parse", "--show-toplevel"),
                    *prefix = tr_git(NULL, "rev-parse", "--show-prefix");
    if (!top || !prefix)
        return tr_fail(error, TR_ERROR_USAGE,
                       "--ref needs the current folder to be in a git repository");
    g_autofree char *commit = resolve(reference, error);
    if (!commit)
        return false;
    size_t untracked = 0;
    for (size_t side = 0; side < TR_SIDES; side++) {
        cli_version *own = &v->sides[side];
        g_autofree char *tree = g_strdup_printf("%s/%s-tree", v->scratch, SIDE_WORDS[side]);
        own->folder = g_canonicalize_filename(prefix, tree);
        if (!tr_add_worktree(top, side == TR_OLD ? commit : NULL, tree, v->worktrees, &untracked,
                             notes, error))
            return false;
        g_mkdir_with_parents(own->folder, 0777); /* git has no empty or ignored folders */
        for (size_t b = 0; b < own->benchmarks->len; b++)
            if (!move_benchmark(own->benchmarks->pdata[b], top, tree, notes, error))
                return false;
    }
    v->sides[TR_NEW].lab->checkout.dirty |= untracked > 0;
    describe_commits(v, reference, commit);
    return true;
}

static bool build(cli_versions *v, size_t side, const char *command, GError **error)
{
    g_autofree char *log = g_strdup_printf("%s/%s-build.txt", v->scratch, SIDE_WORDS[side]),
                    *what = g_strconcat("the build of ", v->sides[side].name, NULL);
    tr_outcome outcome;
    tr_progress("building", (double)(side == TR_OLD) / TR_SIDES, SIDE_WORDS[side]);
    bool ok = cli_enter(v->sides[side].folder, error) &&
              tr_run_process(
                  &(tr_process){(char *[]){"/bin/sh", "-c", (char *)command, NULL}, .log = log},
                  &outcome, error);
    tr_progress_end();
    if (!ok || outcome.ending == TR_ENDED_OK)
        return ok;
    v->keeps_logs = outcome.ending != TR_ENDED_INTERRUPTED;
    return v->keeps_logs ? cli_fail_with_log(what, &outcome, log, error)
                         : tr_fail(error, TR_ERROR_USAGE, "interrupted");
}

bool cli_prepare_versions(cli_versions *v, const cli_version_request *request, tr_notes *notes,
                          GError **error)
{
    *v = (cli_versions){.here = g_get_current_dir(), .worktrees = tr_pairs_new()};
    if (!plan(v, TR_NEW, request, error) || !plan(v, TR_OLD, request, error) ||
        !make_labs(v, request->records, notes, error))
        return false;
    for (size_t side = 0; !request->reference && side < TR_SIDES; side++)
        v->sides[side].folder = g_strdup(v->here);
    return !request->reference || (check_out(v, request->reference, notes, error) &&
                                   (!request->build || (build(v, TR_NEW, request->build, error) &&
                                                        build(v, TR_OLD, request->build, error))));
}
