/* Converts the probe's files of two processes. Whatever they hold, the archive has to keep to its
 * limit, and its events have to be readable. */
#include <glib/gstdio.h>
#include <stdlib.h>

#include "base/files.h"
#include "formats/trace/open.h"
#include "formats/trace/probe/convert.h"
#include "views.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { LIMIT_BYTES = 200000 };
static const char NEXT_FILE[] = "\n--next file--\n";
static char *folder;

static void remove_folder(void)
{
    tr_remove_tree(folder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!folder) {
        folder = g_dir_make_tmp("treering-fuzz-XXXXXX", NULL);
        (void)atexit(remove_folder);
    }
    const char *at = (const char *)data, *end = at + size;
    const char *const names[] = {"a.events", "a.names", "b.events", "b.names"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *next = memmem(at, (size_t)(end - at), NEXT_FILE, strlen(NEXT_FILE));
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        g_file_set_contents_full(path, at, (next ? next : end) - at, G_FILE_SET_CONTENTS_NONE, 0600,
                                 NULL);
        at = next ? next + strlen(NEXT_FILE) : end;
    }
    g_autofree char *archive = g_build_filename(folder, "archive", NULL),
                    *first = g_build_filename(archive, "traces", "0.evt", NULL);
    g_autoptr(GError) error = NULL;
    tr_converted made;
    if (!tr_convert_trace(&made, folder, archive, LIMIT_BYTES, NULL, &error)) {
        g_assert(error->code != TR_ERROR_OUTPUT); /* which would be a record that libotf2 refuses */
        return 0;
    }
    if (!made.is_written)
        return 0;
    GStatBuf status;
    g_assert(g_stat(first, &status) != 0 || status.st_size <= LIMIT_BYTES);
    g_autoptr(tr_trace) trace = tr_trace_open((const char *const *)&archive, 1, false, NULL);
    if (trace && size % 8 == 0) /* the views take most of the time */
        fuzz_views(trace, size % 3 == 0);
    return 0;
}
