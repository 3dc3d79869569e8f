/* Studies and files for the tests of the public API. */
#pragma once

#include "check.h"

#include <glib/gstdio.h>

#include <treering/analysis.h>
#include <treering/study.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_study, tr_study_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_context, tr_context_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_analysis, tr_analysis_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_result, tr_result_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_buffer, tr_buffer_clear)

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/** Strong scaling of `work`, which takes 64 / ranks, beside `sync`, which takes 1. */
#define SWEEP                                                                                      \
    "ranks,region,time [s]\n"                                                                      \
    "1,work,64\n2,work,32\n4,work,16\n8,work,8\n16,work,4\n"                                       \
    "1,sync,1\n2,sync,1\n4,sync,1\n8,sync,1\n16,sync,1\n"

/** The path of a new file, which the caller removes. */
static inline char *write_file(const char *name, const char *text)
{
    g_autofree char *pattern = g_strconcat("XXXXXX-", name, NULL);
    char *path = NULL;
    g_close(g_file_open_tmp(pattern, &path, NULL), NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    return path;
}

static inline tr_study *read_sweep(void)
{
    g_autofree char *path = write_file("sweep.csv", SWEEP);
    tr_study *study = NULL;
    assert_int_equal(tr_study_read(&study, LIST(path), 1, TR_READ_KEEP_RANKS, NULL), TR_OK);
    g_unlink(path);
    return study;
}

/** NaN if the analysis has no such cell. It asserts nothing, so that any thread may call it. */
static inline double cell(const tr_analysis *analysis, const char *column, size_t row)
{
    g_autoptr(tr_result) table = NULL;
    if (tr_analysis_table(&table, NULL, analysis, NULL) != TR_OK)
        return NAN;
    for (size_t c = 0; row < tr_result_row_count(table) && c < tr_result_column_count(table); c++)
        if (strcmp(tr_result_column_name(table, c), column) == 0)
            return tr_result_numbers(table, c)[row];
    return NAN;
}
