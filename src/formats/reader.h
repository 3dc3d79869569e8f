/* What a file format provides. A format of any kind is one tr_reader, and one line in the list in
 * reader.c. */
#pragma once

#include "formats/source.h"

typedef struct tr_trace tr_trace;
typedef struct tr_ledger tr_ledger;
typedef struct tr_evidence tr_evidence;

/** What a reader makes of a file. */
typedef enum { TR_READS_PROFILE, TR_READS_TRACE, TR_READS_RESULTS, TR_READS_EVIDENCE } tr_reads;

typedef struct {
    const char *name;   /* as users see it, for a profile or a trace */
    const char *holds;  /* for the other kinds: "the output of ncu" */
    bool only_if_named; /* or matched by a pattern: too plain to be told from other files */
    bool has_raw_names; /* they are a running program's bytes, which nobody could save as UTF-8 */
    bool file_per_rank; /* of a trace, so that several files are one */
    /** Whether a file that starts with `head` is in this format; of a trace, its main file. */
    bool (*sniff)(const char *path, tr_str head);
    /** Whether a file that no format recognises was meant to be this one, and so is damaged. */
    bool (*claims)(const char *path, tr_str head);
    /** Where several files make one run: a new path for the whole that this one is a part of, or
     *  NULL if it is none. Parts with the same whole are read together, and are not sniffed. */
    char *(*whole)(const char *path);

    /* A reader has one of these, or two. It may still find that the file is foreign
     * (TR_ERROR_FOREIGN). */

    /** Adds runs to the source. */
    bool (*read)(tr_source *source, GError **error);
    /** Gives the trace its tracks, its regions and a way to play them. */
    bool (*open_trace)(tr_trace *trace, const GPtrArray *files, GError **error);
    /** Adds the results in the file that the source has open. */
    bool (*import)(tr_ledger *ledger, tr_source *source, GError **error);
    /** Adds to the evidence of an assessment, and credits the file. */
    bool (*add_evidence)(tr_evidence *evidence, tr_stream *in, GError **error);
} tr_reader;

/* Profiles. */
extern const tr_reader tr_reader_record, tr_reader_study, tr_reader_probe, tr_reader_cali,
    tr_reader_json_split, tr_reader_cube, tr_reader_hpctoolkit_xml, tr_reader_hpctoolkit_v4,
    tr_reader_tau, tr_reader_timemory, tr_reader_kokkos_stack_text, tr_reader_kokkos_stack_json,
    tr_reader_kokkos_kernels_dat, tr_reader_kokkos_kernels_json, tr_reader_hatchet,
    tr_reader_hatchet_literal, tr_reader_pyinstrument, tr_reader_callgrind, tr_reader_gprof2dot,
    tr_reader_pstats, tr_reader_extrap_text, tr_reader_extrap_json, tr_reader_extrap_saved,
    tr_reader_extrap_lines, tr_reader_table, tr_reader_folded, tr_reader_trace,
    tr_reader_speedscope, tr_reader_perf_data, tr_reader_perf_script, tr_reader_pprof,
    tr_reader_gprof, tr_reader_mpip, tr_reader_log, tr_reader_gptl_ranks;
/* Traces. */
extern const tr_reader tr_reader_otf2, tr_reader_projections, tr_reader_chrome, tr_reader_nsight,
    tr_reader_rocprof, tr_reader_hpctoolkit_trace, tr_reader_probe_events;
/* Results. */
extern const tr_reader tr_reader_recorded_results, tr_reader_own_results,
    tr_reader_google_benchmark, tr_reader_hyperfine, tr_reader_action_data, tr_reader_bencher,
    tr_reader_results_csv, tr_reader_pytest_benchmark, tr_reader_asv, tr_reader_reframe;
/* Evidence. */
extern const tr_reader tr_reader_saved, tr_reader_likwid_bench, tr_reader_likwid_topology,
    tr_reader_darshan, tr_reader_ncu, tr_reader_likwid_perfctr, tr_reader_nvidia_smi;

/** The reader of that kind for a file that starts with `head`; or NULL. */
const tr_reader *tr_find_reader(tr_reads kind, const char *path, tr_str head, bool is_named);

/** True for the name of a benchmark harness's format, whose runs are no profiles of a process. */
bool tr_format_holds_results(const char *name);

/** True if a file without a reader is damaged, and not foreign. */
bool tr_is_claimed(const char *path, tr_str head);

/** The whole that a file is a part of, and its reader; NULL for a file that stands alone. */
char *tr_whole_of(const char *path, const tr_reader **reader);
