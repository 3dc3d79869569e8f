#include "ops/benchpark/workspace.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "base/sink.h"
#include "base/text.h"
#include "ops/core/overwrite.h"

static bool failed(GError **error, const char *action, const char *path)
{
    return tr_fail(error, TR_ERROR_OUTPUT, "cannot %s %s: %s", action, path, g_strerror(errno));
}

bool tr_prepare_folder(const tr_request *r, const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return tr_fail(error, TR_ERROR_OUTPUT,
                       "cannot create %s: %s; choose a folder with --output-dir", folder,
                       g_strerror(errno));
    g_autoptr(tr_sink) script = tr_sink_new(NULL);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *quoted = tr_text_shell_word(here);
    g_string_printf(script->text, "#!/bin/sh\ncd %s &&", quoted);
    for (char **argument = r->argv; *argument; argument++) {
        g_autofree char *word = tr_text_shell_word(*argument);
        g_string_append_printf(script->text, " %s", word);
    }
    g_string_append_c(script->text, '\n');
    g_autofree char *path = g_build_filename(folder, ".last-command.sh", NULL);
    return tr_sink_commit(script, path, error);
}

/* The paths of all but the folders in `folder`. A folder that is missing has none. */
static GPtrArray *list_files(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    tr_text_sort(paths);
    return paths;
}

bool tr_clean_folder(const tr_request *r, const char *folder, bool dry_run, GError **error)
{
    if (g_file_test(folder, G_FILE_TEST_IS_SYMLINK))
        return tr_fail(error, TR_ERROR_USAGE, "%s is a link; not removing the files where it leads",
                       folder);
    g_autoptr(GPtrArray) paths = list_files(folder);
    for (size_t i = 0; i < paths->len; i++) {
        if (!dry_run && g_unlink(paths->pdata[i]) != 0)
            return failed(error, "remove", paths->pdata[i]);
        g_autofree char *shown = tr_text_printable(paths->pdata[i]);
        (void)fprintf(r->destination.stream, "%s %s\n", dry_run ? "would remove" : "removed",
                      shown);
    }
    return true;
}

/* Appends `path` as tar's list of members wants it: relative to the workspace, ending in NUL. */
static void list_member(GString *list, const char *workspace, const char *path)
{
    g_autofree char *root = g_canonicalize_filename(workspace, NULL);
    g_autofree char *full = g_canonicalize_filename(path, NULL);
    size_t size = strlen(root);
    const char *member =
        strncmp(full, root, size) == 0 && full[size] == '/' ? full + size + 1 : full;
    g_string_append_len(list, member, (gssize)strlen(member) + 1);
}

static bool run_tar(const char *workspace, const char *list_path, const char *archive,
                    GError **error)
{
    const char *argv[] = {"tar",    "-czhf", archive,   "-C", workspace,
                          "--null", "-T",    list_path, NULL};
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &complaint,
                      &status, error))
        return false;
    return g_spawn_check_wait_status(status, NULL) ||
           tr_fail(error, TR_ERROR_OUTPUT, "tar failed: %s", g_strstrip(complaint));
}

bool tr_archive(const tr_request *r, const tr_study *study, const char *workspace,
                const char *folder, const char *archive, GError **error)
{
    g_autofree char *target = g_canonicalize_filename(archive, NULL);
    g_autoptr(tr_sink) list = tr_sink_new(NULL);
    g_autoptr(GPtrArray) results = list_files(folder);
    for (size_t i = 0; i < results->len; i++)
        if (!g_str_has_suffix(results->pdata[i], ".tar.gz"))
            list_member(list->text, workspace, results->pdata[i]);
    for (size_t i = 0; i < study->runs->len; i++)
        list_member(list->text, workspace, tr_study_run(study, i)->path);

    g_autofree char *list_path = g_strconcat(target, ".members", NULL);
    g_autofree char *partial = g_strconcat(target, ".partial", NULL);
    bool ok = tr_may_replace(r, archive, error) && tr_sink_commit(list, list_path, error) &&
              run_tar(workspace, list_path, partial, error) &&
              (g_rename(partial, target) == 0 || failed(error, "write", archive));
    g_unlink(list_path);
    g_unlink(partial);
    if (!ok)
        return false;
    tr_mark_result(archive);
    (void)fprintf(r->destination.stream, "%s\n", archive);
    return true;
}
