/* Writes the input to files, reads them as a study, and takes every metric in both views.
 * A trace goes through its own views too. */
#include <glib/gstdio.h>
#include <stdlib.h>

#include "data/profile/measure.h"
#include "formats/profile/load.h"
#include "formats/reader.h"
#include "formats/trace/open.h"
#include "views.h"

#ifndef FILE_NAMES
#define FILE_NAMES "profile"
#endif

#ifndef READERS
#define READERS NULL
#endif

#ifndef IS_TRACE
#define IS_TRACE 0
#endif

#ifndef FIRST_INPUT /* the files before it are only found beside the others */
#define FIRST_INPUT 0
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char NEXT_FILE[] = "\n--next file--\n";
static char *folder, **paths;

static void remove_files(void)
{
    for (char **path = paths; *path; path++)
        g_remove(*path);
    g_rmdir(folder);
}

static void write_files(tr_str rest)
{
    if (!paths) {
        folder = g_dir_make_tmp("treering-fuzz-XXXXXX", NULL);
        paths = g_strsplit(FILE_NAMES, " ", -1);
        for (char **path = paths; *path; path++) {
            g_autofree char *name = *path;
            *path = g_build_filename(folder, name, NULL);
        }
        (void)atexit(remove_files);
    }
    for (char **path = paths; *path; path++) {
        const char *end = rest.at + rest.size,
                   *next = memmem(rest.at, rest.size, NEXT_FILE, strlen(NEXT_FILE));
        g_file_set_contents_full(*path, rest.at, (next ? next : end) - rest.at,
                                 G_FILE_SET_CONTENTS_NONE, 0600, NULL);
        rest = tr_str_between(next ? next + strlen(NEXT_FILE) : end, end);
    }
}

/* An input that has lost its format's marks is tried as a table and as a log. That is slow and
 * covers new code, so a fuzzer would soon do little else. Those two have fuzzers of their own. */
static bool is_recognised(void)
{
    static const tr_reader *const WANTED[] = {READERS, NULL};
    for (char **path = paths; *path; path++) {
        g_autoptr(tr_stream) in = tr_stream_open(*path, NULL, NULL);
        for (const tr_reader *const *reader = WANTED; in && *reader; reader++)
            if ((*reader)->sniff(*path, tr_stream_head(in)))
                return true;
    }
    return !WANTED[0];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_files((tr_str){(const char *)data, size});
    if (!is_recognised())
        return 0;
    g_autoptr(tr_trace) trace =
        IS_TRACE ? tr_trace_open((const char *const *)paths, 1, size % 2, NULL) : NULL;
    if (trace)
        fuzz_views(trace, size % 3 == 0);
    /* The size chooses the options, so that an input stays a file that the program can be given. */
    tr_load_opts opts = {.read = {.keep_ranks = size % 2,
                                  .function_totals = size % 5 == 0,
                                  .detail = (tr_detail)(size % 3)}};
    g_autoptr(GError) error = NULL;
    GPtrArray *runs =
        tr_load((const char *const *)paths + FIRST_INPUT,
                IS_TRACE ? 1 : g_strv_length(paths) - FIRST_INPUT, &opts, NULL, &error);
    g_autoptr(tr_study) study = runs ? tr_study_new(runs, &error) : NULL;
    g_assert((study == NULL) == (error != NULL));
    for (size_t m = 0; study && m < study->metrics->len; m++) {
        tr_measure measure = {.metric = study->metrics->pdata[m]};
        g_free(tr_measure_rows(&measure, tr_study_run(study, 0)));
        measure.view =
            measure.metric->kind == TR_KIND_INCLUSIVE ? TR_VIEW_EXCLUSIVE : TR_VIEW_INCLUSIVE;
        g_free(tr_measure_rows(&measure, tr_study_run(study, 0)));
    }
    return 0;
}
