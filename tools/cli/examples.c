/* `treering examples`: a copy of the sample data and programs on which the manual's examples run.
 */
#include <errno.h>
#include <glib/gstdio.h>

#include "base/files.h"
#include "cli/commands.h"

static const tr_option own_options[] = {TR_QUIET_OPTION, {0}};

/* Below the program in a build folder; in the data folder of an installation. */
static char *find_examples(GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = g_path_get_dirname(program ? program : "/");
    g_autofree char *built = g_canonicalize_filename("share/treering/examples", beside);
    g_autofree char *installed =
        g_canonicalize_filename(TR_DATA_FROM_PROGRAM "/treering/examples", beside);
    if (g_file_test(built, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&built);
    if (g_file_test(installed, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&installed);
    g_set_error(error, TR_ERROR, TR_ERROR_INPUT,
                "the examples are missing from this installation: there is no %s", installed);
    return NULL;
}

typedef struct {
    unsigned copied;
    unsigned kept; /* files that were there already */
} tally;

static bool copy_file(const char *from, const char *to, tally *files, GError **error)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(from, &bytes, &size, error))
        return false;
    FILE *out = fopen(to, "wbx"); /* "x" fails on anything that exists, even a dangling link */
    if (!out && errno == EEXIST) {
        files->kept++;
        return true;
    }
    if (!out)
        return tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", to, g_strerror(errno));
    bool is_whole = fwrite(bytes, 1, size, out) == size;
    if (fclose(out) != 0 || !is_whole) {
        int cause = errno;
        g_remove(to); /* or the next try would keep a part of it */
        return tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", to, g_strerror(cause));
    }
    files->copied++;
    return true;
}

/* Copies the files of one folder, and adds the folders in it to `folders`. All of those are paths
 * below `from` and `to`. */
static bool copy_folder(const char *from, const char *to, const char *folder, GPtrArray *folders,
                        tally *files, GError **error)
{
    g_autofree char *source_folder = g_build_filename(from, folder, NULL);
    g_autofree char *target_folder = g_build_filename(to, folder, NULL);
    g_autoptr(GDir) listing = g_dir_open(source_folder, 0, error);
    if (!listing || !tr_make_folder(target_folder, error))
        return false;
    for (const char *name = NULL; (name = g_dir_read_name(listing));) {
        g_autofree char *source = g_build_filename(source_folder, name, NULL);
        g_autofree char *target = g_build_filename(target_folder, name, NULL);
        if (g_file_test(source, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(folders, g_build_filename(folder, name, NULL));
        else if (!copy_file(source, target, files, error))
            return false;
    }
    return true;
}

static bool copy_tree(const char *from, const char *to, tally *files, GError **error)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(""));
    for (guint i = 0; i < folders->len; i++)
        if (!copy_folder(from, to, folders->pdata[i], folders, files, error))
            return false;
    return true;
}

static bool run(tr_request *r, G_GNUC_UNUSED tr_analysis *a, GError **error)
{
    if (r->inputs->len > 1)
        return tr_fail(error, TR_ERROR_USAGE, "`examples` takes one folder to copy them into");
    const char *target = r->inputs->len == 1 ? r->inputs->pdata[0] : "treering-examples";
    g_autofree char *source = find_examples(error);
    tally files = {0};
    if (!source || !copy_tree(source, target, &files, error))
        return false;
    if (files.kept > 0)
        tr_note(r->notes, "copied %u of %u files; the others were there already, and are unchanged",
                files.copied, files.copied + files.kept);
    if (!r->output.quiet)
        printf("The examples are in %s. Its README.md says what they are.\n", target);
    return true;
}

const tr_op cli_examples = {
    .name = "examples",
    .operands = "[DIR]",
    .summary = "Copy out sample data and programs to try treering on.",
    .examples = "  treering examples    # into treering-examples; no file is ever replaced\n",
    .sections = {{"Output", own_options}},
    .run = run,
};
