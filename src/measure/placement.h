/* Where a run's ranks ran, as each of them has reported it. */
#pragma once

#include "base/json_writer.h"
#include "measure/launch.h"
#include "measure/rank_protocol.h"

typedef struct {
    const char *host;             /* interned */
    int pid, rank, size, threads; /* the last three are -1 if they are unknown */
    tr_rank_launcher launcher;
    bool has_pmi;
    GArray *cpus; /* of tr_cpu, without their packages */
} tr_rank_report;

/** A new array of tr_rank_report, by host and rank. If a script has started several jobs, it has
 *  the largest. A program that was started directly counts as one rank. */
GArray *tr_read_rank_reports(const tr_launch *launch);

/** The job's ranks, including those that have not reported; 0 without any report. */
int tr_count_ranks(const GArray *reports);
int tr_count_hosts(const GArray *reports);

/** Warns of threads that had no core to themselves. A rank has `threads`, unless that is 0; then
 *  its report says. The ranks on this host have `cpu_limit` processors' worth of time. */
void tr_warn_of_shared_cores(const GArray *reports, int threads, double cpu_limit,
                             tr_notes *warnings);

/** A record's "placement". */
void tr_describe_placement(const GArray *reports, tr_json_writer *w);
