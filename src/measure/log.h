/* What is taken from a run's output. */
#pragma once

#include "measure/benchmark.h"

typedef struct {
    double *figures; /* one for each of the benchmark's: its last match, or NaN */
    GString *tail;   /* the last few kilobytes */
    bool has_kokkos_report;
} tr_log;

tr_log tr_read_log(const char *path, const GArray *figures);
void tr_log_clear(tr_log *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_log, tr_log_clear)
