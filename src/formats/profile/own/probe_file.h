/* One file of the probe, which is one process up to its exit or exec. docs/probe.md has the format.
 */
#pragma once

#include "base/stream.h"
#include "formats/profile/own/threads.h"
#include "formats/profile/sampled/sampled.h"

typedef struct {
    char *space;
    double bytes;
} tr_probe_memory;

typedef struct {
    int64_t rank;
    int64_t mpi_size; /* of MPI_COMM_WORLD; 0 if the file does not say */
    bool uses_mpi, has_regions;

    /* Version 1 has none of these. The times are those of its host's monotonic clock. */
    char *host;
    double pid, parent_pid, start_ns, end_ns, cpu_ns, childrens_cpu_ns;
    bool is_forked;
    char *unentered; /* the program that it became, if the probe did not get into that */

    uint32_t first_thread; /* the number within its rank of its thread 0; see probe_ranks.h */
    bool is_script;        /* it only starts others; set with `first_thread` */

    uint32_t traced_threads; /* one more than the highest number in its trace, or 0 */

    tr_tree *tree;
    GArray *entries;   /* of tr_thread_entry */
    GHashTable *nodes; /* each path's node plus one, by the path's id */
    GArray *memories;  /* of tr_probe_memory */
    double dropped, unbalanced, strays;

    /* If the process was sampled, these take the place of the tree. */
    tr_sample_section *section;  /* until it is resolved */
    tr_sampled_process *sampled; /* from then on; borrowed */
} tr_probe_file;

tr_probe_file *tr_probe_file_read(tr_stream *in, GError **error);

/** The names of a trace's ids. That file has no last line, and may stop anywhere. */
tr_probe_file *tr_probe_file_read_names(tr_stream *in);

void tr_probe_file_free(tr_probe_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_probe_file, tr_probe_file_free)

/** The node of the path with this id, or TR_NO_NODE. */
tr_node tr_probe_file_node(const tr_probe_file *file, size_t id);
