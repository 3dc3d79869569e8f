#include "measure/compare/versions.h"

#include <glib/gstdio.h>

#include "analysis/history/views.h"
#include "base/ci.h"
#include "base/context.h"
#include "base/files.h"
#include "measure/compare/ending.h"
#include "measure/worktree.h"

const char *const TR_SIDE_WORDS[TR_SIDES] = {"old", "new"};

void tr_two_versions_free(tr_two_versions *v)
{
    tr_remove_worktrees(v->worktrees);
    if (v->scratch && !v->keeps_logs)
        tr_remove_tree(v->scratch);
    for (tr_code_version *side = v->sides; side < v->sides + TR_SIDES; side++) {
        g_free(side->name);
        g_clear_pointer(&side->cases, g_ptr_array_unref);
        g_clear_pointer(&side->benchmarks, g_ptr_array_unref);
        g_clear_pointer(&side->lab, tr_lab_free);
    }
    g_array_unref(v->worktrees);
    g_ptr_array_unref(v->gone);
    g_free(v->failed_build);
    g_free(v->scratch);
    g_free(v->top);
    g_free(v);
}

static bool make_labs(tr_two_versions *v, const char *records, tr_notes *notes, GError **error)
{
    g_autofree char *cache = tr_cache_path(NULL), *scratch = tr_cache_path("compare-XXXXXX");
    if (g_mkdir_with_parents(cache, 0700) != 0 || !g_mkdtemp(scratch))
        return tr_fail_in_cache(error, cache);
    v->scratch = g_canonicalize_filename(scratch, NULL);
    for (size_t side = 0; side < TR_SIDES; side++) {
        g_autofree char *folder =
            g_build_filename(records ? records : v->scratch, TR_SIDE_WORDS[side], NULL);
        if (g_file_test(folder, G_FILE_TEST_EXISTS))
            return tr_fail(error, TR_ERROR_USAGE, "%s exists, and its records would mix with these",
                           folder);
        v->sides[side].lab = tr_lab_new(folder, true, notes);
    }
    return true;
}

tr_two_versions *tr_two_versions_new(const char *records, tr_notes *notes, GError **error)
{
    g_autoptr(tr_two_versions) v = g_new(tr_two_versions, 1);
    *v = (tr_two_versions){.gone = g_ptr_array_new_with_free_func(g_free),
                           .worktrees = tr_pairs_new()};
    return make_labs(v, records, notes, error) ? g_steal_pointer(&v) : NULL;
}

static char *tree_of(const tr_two_versions *v, size_t side)
{
    return g_strdup_printf("%s/%s-tree", v->scratch, TR_SIDE_WORDS[side]);
}

/* GitLab's merged-results pipeline runs on a merge into the target branch's head. Against the point
 * at which the request branched off, it would answer for all that the target did since. */
static const char *follow_merged_results(const char *reference, tr_notes *notes)
{
    const char *target = tr_variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA");
    if (!target || strcmp(reference, target) == 0 ||
        g_strcmp0(reference, tr_variable("CI_MERGE_REQUEST_DIFF_BASE_SHA")) != 0)
        return reference;
    g_autofree char *is_merged = tr_git(NULL, "merge-base", "--is-ancestor", "--", target, "HEAD");
    if (is_merged)
        tr_note(notes,
                "this pipeline runs on a merge, so the old version is the target branch's head");
    return is_merged ? target : reference;
}

static void name_versions(tr_two_versions *v, const char *reference, tr_notes *notes)
{
    const tr_checkout *old = &v->sides[TR_OLD].lab->checkout,
                      *new = &v->sides[TR_NEW].lab->checkout;
    g_autofree char *from = tr_commit_short(old->commit),
                    *to = tr_commit_short(new->commit ? new->commit : "HEAD");
    v->sides[TR_OLD].name = g_str_has_prefix(old->commit, reference)
                                ? g_strdup(from)
                                : g_strdup_printf("%s (%s)", reference, from);
    v->sides[TR_NEW].name = g_strconcat(to, new->dirty ? " with uncommitted changes" : NULL, NULL);
    if (!new->dirty && g_strcmp0(old->commit, new->commit) == 0)
        tr_note(notes, "both versions are the same commit");
}

/* `commit` is NULL for the user's files. `prefix` is the current folder's path in the repository.
 */
static bool check_out(tr_two_versions *v, size_t side, const char *commit, const char *prefix,
                      tr_notes *notes, GError **error)
{
    tr_code_version *own = &v->sides[side];
    g_autofree char *tree = tree_of(v, side);
    size_t untracked = 0;
    if (!tr_add_worktree(v->top, commit, tree, v->worktrees, &untracked, notes, error))
        return false;
    if (commit) {
        tr_checkout_clear(&own->lab->checkout);
        own->lab->checkout = tr_checkout_of(commit);
    }
    own->lab->checkout.dirty |= untracked > 0;
    own->lab->directory = g_canonicalize_filename(prefix, tree);
    g_mkdir_with_parents(own->lab->directory, 0777); /* git has no empty or ignored folders */
    for (size_t b = 0; b < own->benchmarks->len; b++)
        if (!tr_move_benchmark(own->benchmarks->pdata[b], v->top, tree, notes, error))
            return false;
    return true;
}

bool tr_check_out_versions(tr_two_versions *v, const char *reference, tr_notes *notes,
                           GError **error)
{
    v->top = tr_git(NULL, "rev-parse", "--show-toplevel");
    g_autofree char *prefix = tr_git(NULL, "rev-parse", "--show-prefix");
    if (!v->top || !prefix)
        return tr_fail(error, TR_ERROR_USAGE,
                       "--ref needs the current folder to be in a git repository");
    reference = follow_merged_results(reference, notes);
    g_autofree char *commit = tr_resolve_commit(reference, error);
    if (!commit || !check_out(v, TR_OLD, commit, prefix, notes, error) ||
        !check_out(v, TR_NEW, NULL, prefix, notes, error))
        return false;
    name_versions(v, reference, notes);
    return true;
}

static char *build_log(const tr_two_versions *v, size_t side)
{
    return g_strdup_printf("%s/%s-build.txt", v->scratch, TR_SIDE_WORDS[side]);
}

/* If the build fails, `*ending` is a new text that says how. */
static bool build(tr_two_versions *v, size_t side, const char *command, char **ending,
                  GError **error)
{
    g_autofree char *log = build_log(v, side);
    tr_process shell = {(char *[]){"/bin/sh", "-c", (char *)command, NULL},
                        .directory = v->sides[side].lab->directory, .log = log};
    tr_outcome outcome;
    tr_progress("building", (double)(side == TR_OLD) / TR_SIDES, TR_SIDE_WORDS[side]);
    bool ok = tr_run_process(&shell, &outcome, error);
    tr_progress_end();
    if (!ok || outcome.ending == TR_ENDED_OK)
        return ok;
    if (outcome.ending == TR_ENDED_INTERRUPTED)
        return tr_fail(error, TR_ERROR_USAGE, "interrupted");
    v->keeps_logs = true;
    *ending = tr_explain_outcome(&outcome, log);
    return true;
}

bool tr_build_versions(tr_two_versions *v, const char *command, tr_notes *notes, GError **error)
{
    g_autofree char *old_ending = NULL, *old_log = build_log(v, TR_OLD),
                    *new_log = build_log(v, TR_NEW);
    if (!build(v, TR_NEW, command, &v->failed_build, error) ||
        !build(v, TR_OLD, command, &old_ending, error))
        return false;
    if (old_ending)
        return tr_fail(error, TR_ERROR_USAGE, "the build of %s %s; its output is in %s",
                       v->sides[TR_OLD].name, old_ending, old_log);
    if (v->failed_build)
        tr_note(notes, "the output of the build is in %s", new_log);
    return true;
}

char *tr_old_version_of(const tr_two_versions *v, const char *path)
{
    g_autofree char *real = realpath(path, NULL), *tree = tree_of(v, TR_OLD);
    const char *rest = real ? tr_path_within(v->top, real) : NULL;
    g_autofree char *old = rest ? g_strconcat(tree, rest, NULL) : NULL;
    return old && g_file_test(old, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&old) : NULL;
}

void tr_find_gone_cases(tr_two_versions *v, const GPtrArray *old_cases)
{
    const GPtrArray *cases = v->sides[TR_NEW].cases;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < cases->len; i++) {
        const tr_case *c = cases->pdata[i];
        g_hash_table_add(names, c->name);
        g_hash_table_add(names,
                         c->benchmark->name); /* one that has gained parameters is not gone */
    }
    for (size_t i = 0; i < old_cases->len; i++)
        if (!g_hash_table_contains(names, tr_case_title(old_cases->pdata[i])))
            g_ptr_array_add(v->gone, g_strdup(tr_case_title(old_cases->pdata[i])));
}

const char *tr_case_title(const tr_case *c)
{
    return c->parameters->len > 0 ? c->name : c->benchmark->name;
}
