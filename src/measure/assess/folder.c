#include "measure/assess/folder.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "formats/assess/saved.h"
#include "measure/program.h"

static char *claim_path(const char *folder)
{
    return g_build_filename(folder, ".work", "request", NULL);
}

/* A hash of all that makes two runs on the same cores differ. */
static char *claim_of(const tr_examination *request)
{
    g_autofree char *program = tr_find_program(request->command),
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
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, -1);
}

static const char *what_is_in_the_way(const char *folder, const char *claim)
{
    g_autofree char *result = g_build_filename(folder, TR_ASSESSMENT_FILE, NULL),
                    *path = claim_path(folder), *other = NULL;
    return g_file_test(result, G_FILE_TEST_EXISTS)
               ? "a finished assessment, which can be named as an input"
           : g_file_get_contents(path, &other, NULL, NULL) && strcmp(other, claim) != 0
               ? "runs of another command, or of an earlier build"
               : NULL;
}

char *tr_choose_folder(const tr_examination *request, GError **error)
{
    g_autofree char *claim = claim_of(request);
    const char *obstacle = request->folder ? what_is_in_the_way(request->folder, claim) : NULL;
    if (obstacle) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "%s holds %s; choose other --records",
                    request->folder, obstacle);
        return NULL;
    }
    char *folder = g_strdup(request->folder ? request->folder : "assessment");
    for (int number = 2; !request->folder && what_is_in_the_way(folder, claim); number++) {
        g_free(folder);
        folder = g_strdup_printf("assessment-%d", number);
    }
    return folder;
}

bool tr_claim_folder(const tr_examination *request, GError **error)
{
    g_autofree char *path = claim_path(request->folder), *parent = g_path_get_dirname(path),
                    *claim = claim_of(request);
    return (g_mkdir_with_parents(parent, 0777) == 0 &&
            g_file_set_contents(path, claim, -1, NULL)) ||
           tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", path, g_strerror(errno));
}

void tr_release_folder(const tr_examination *request)
{
    g_autofree char *path = claim_path(request->folder);
    g_remove(path);
}
