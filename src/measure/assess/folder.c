#include "measure/assess/folder.h"

#include <glib/gstdio.h>

#include "base/files.h"
#include "formats/assess/evidence.h"
#include "measure/program.h"

/* Each file holds a hash of what makes two runs on the same cores differ. A login node may not have
 * the program that its job will find, so the build is no part of a reservation. */
static char *path_of(const char *folder, tr_folder_mark mark)
{
    return g_build_filename(folder, ".work", mark == TR_FOLDER_USED ? "request" : "queued", NULL);
}

static char *hash_of(const tr_examination *request, tr_folder_mark mark)
{
    g_autofree char *program = mark == TR_FOLDER_USED ? tr_program_path(request->command) : NULL,
                    *command = g_strjoinv("\n", request->command);
    GStatBuf status = {0};
    if (program)
        g_stat(program, &status);
    g_autoptr(GString) all = g_string_new(NULL);
    g_string_printf(all, "%s\n%d %lld %lld %ld", command, request->kind, (long long)status.st_size,
                    (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    const char *texts[] = {request->launcher, request->serial, request->sizes};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_string_append_printf(all, "\n%s", texts[i] ? texts[i] : "");
    for (size_t i = 0; i < request->variables->len; i++)
        g_string_append_printf(all, "\n%s", (char *)request->variables->pdata[i]);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, -1),
                    *build = program && !request->slurm ? tr_hash_build(request->command) : NULL;
    return g_strjoin(" ", hash, build, NULL);
}

static void add_hash(GChecksum *all, tr_file_hashes *hashes, const char *path)
{
    const char *hash = tr_file_hash(hashes, path);
    g_checksum_update(all, (const guchar *)(hash ? hash : "none"), -1);
}

char *tr_hash_build(char *const *command)
{
    tr_command_files files = tr_find_command_files(tr_lookup_here(), command);
    tr_file_hashes *hashes = tr_file_hashes_new();
    g_autoptr(GChecksum) all = g_checksum_new(G_CHECKSUM_SHA256);
    TR_EACH_PAIR (file, files.code) {
        g_autoptr(tr_program) program = tr_program_new(file->text, NULL, NULL, NULL, NULL);
        add_hash(all, hashes, file->text);
        for (size_t i = 0; program && i < program->own_libraries->len; i++)
            add_hash(all, hashes, program->own_libraries->pdata[i]);
    }
    tr_file_hashes_free(hashes);
    tr_command_files_clear(&files);
    return g_strdup(g_checksum_get_string(all));
}

/* The marks of release 0.1.0 have only the first of the two hashes. */
static bool is_anothers(const char *folder, const tr_examination *request, tr_folder_mark mark)
{
    g_autofree char *path = path_of(folder, mark), *own = hash_of(request, mark), *other = NULL;
    return g_file_get_contents(path, &other, NULL, NULL) && !g_str_has_prefix(own, other);
}

static const char *what_is_in_the_way(const char *folder, const tr_examination *request)
{
    return tr_is_saved_assessment(folder) ? "a finished assessment, which can be named as an input"
           : is_anothers(folder, request, TR_FOLDER_USED)
               ? "runs of another command, or of an earlier build"
           : is_anothers(folder, request, TR_FOLDER_RESERVED) ? "the job of another command"
                                                              : NULL;
}

char *tr_choose_folder(const tr_examination *request, GError **error)
{
    const char *obstacle = request->folder ? what_is_in_the_way(request->folder, request) : NULL;
    if (obstacle) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "%s holds %s; choose other --records",
                    request->folder, obstacle);
        return NULL;
    }
    char *folder = g_strdup(request->folder ? request->folder : "assessment");
    for (int number = 2; !request->folder && what_is_in_the_way(folder, request); number++) {
        g_free(folder);
        folder = g_strdup_printf("assessment-%d", number);
    }
    return folder;
}

bool tr_mark_folder(const tr_examination *request, tr_folder_mark mark, GError **error)
{
    g_autofree char *path = path_of(request->folder, mark), *parent = g_path_get_dirname(path),
                    *hash = hash_of(request, mark);
    return tr_make_folder(parent, error) && g_file_set_contents(path, hash, -1, error);
}

void tr_unmark_folder(const tr_examination *request, tr_folder_mark mark)
{
    g_autofree char *path = path_of(request->folder, mark);
    g_remove(path);
}
