/* What is taken from a run's output. */
#pragma once

#include "measure/benchmark.h"

typedef struct {
    double *figures; /* one for each of the benchmark's: its last match, or NaN */
    GString *tail;   /* the last few kilobytes */
    bool has_kokkos_report;
    bool has_lost_report; /* a rank has said that it could not report */
} tr_log;

/** Without a `path`, or with one that cannot be read, the output counts as empty. */
tr_log tr_read_log(const char *path, const GArray *figures);
void tr_log_clear(tr_log *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_log, tr_log_clear)

/** A new text: " after 'LINE'", with the last line of a log; empty if that says nothing. */
char *tr_quote_last_line(const char *path);
