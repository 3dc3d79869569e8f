/* The traced processes of a run: which are the program's, their ranks, and how their clocks agree.
 */
#pragma once

#include "formats/profile/own/probe_file.h"
#include "formats/trace/probe/raw.h"

/** From a process's clock to the run's, which starts at 0. The offset is given at two times; it
 *  changes evenly between them, and not at all outside. */
typedef struct {
    uint64_t from_ns, to_ns;
    int64_t first_offset_ns;
    double drift; /* for each nanosecond */
    uint64_t error_ns;
} tr_alignment;

uint64_t tr_aligned_ns(const tr_alignment *alignment, uint64_t local_ns);

typedef struct {
    char *stem; /* the path of its two files, without their endings */
    char *host;
    tr_raw_header header;
    tr_alignment alignment;
    uint64_t start_ns, end_ns; /* of the run's clock */
    uint32_t rank, first_thread;
    uint32_t mpi_size; /* 0 without MPI */
    bool has_twin;     /* another job cannot be told from its own, so neither gets messages */
} tr_traced_process;

typedef struct {
    GArray *all; /* of tr_traced_process, by rank and then by start */
    uint32_t mpi_size;
    uint64_t threads; /* of all of them */
    uint64_t end_ns;
    uint64_t date_ns; /* of time 0, since 1970 */
} tr_traced_processes;

/** Those whose files lie in `folder`, which may be none. */
bool tr_traced_processes_find(tr_traced_processes *found, const char *folder, tr_notes *notes,
                              GError **error);
void tr_traced_processes_clear(tr_traced_processes *processes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_traced_processes, tr_traced_processes_clear)

tr_raw_events *tr_traced_process_events(const tr_traced_process *process, GError **error);
tr_probe_file *tr_traced_process_names(const tr_traced_process *process, GError **error);
