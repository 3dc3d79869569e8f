#include "formats/reader.h"

/* Of each kind, those that are surest of a file come first. */
static const tr_reader *const READERS[] = {
    /* Profiles. */
    &tr_reader_study,
    &tr_reader_record,
    &tr_reader_probe,
    &tr_reader_trace,
    &tr_reader_cali,
    &tr_reader_json_split,
    &tr_reader_cube,
    &tr_reader_hpctoolkit_xml,
    &tr_reader_hpctoolkit_v4,
    &tr_reader_tau,
    &tr_reader_timemory,
    &tr_reader_kokkos_stack_json,
    &tr_reader_kokkos_kernels_json,
    &tr_reader_pyinstrument,
    &tr_reader_hatchet,
    &tr_reader_hatchet_literal,
    &tr_reader_extrap_text,
    &tr_reader_extrap_json,
    &tr_reader_extrap_saved,
    &tr_reader_callgrind,
    &tr_reader_gprof2dot,
    &tr_reader_pstats,
    &tr_reader_kokkos_kernels_dat,
    &tr_reader_speedscope,
    &tr_reader_perf_data,
    &tr_reader_perf_script,
    &tr_reader_pprof,
    &tr_reader_gprof,
    &tr_reader_mpip,
    /* Traces. */
    &tr_reader_otf2,
    &tr_reader_projections,
    &tr_reader_chrome,
    &tr_reader_nsight,
    &tr_reader_rocprof,
    &tr_reader_hpctoolkit_trace,
    &tr_reader_probe_events,
    /* Results. Those of benchmark harnesses are profiles too. */
    &tr_reader_recorded_results,
    &tr_reader_own_results,
    &tr_reader_google_benchmark,
    &tr_reader_hyperfine,
    &tr_reader_pytest_benchmark,
    &tr_reader_asv,
    &tr_reader_reframe,
    &tr_reader_action_data,
    &tr_reader_bencher,
    &tr_reader_results_csv,
    /* Profiles that are a part of a text, or any text. */
    &tr_reader_kokkos_stack_text,
    &tr_reader_gptl_ranks,
    &tr_reader_log,
    &tr_reader_extrap_lines,
    &tr_reader_table,
    &tr_reader_folded,
    /* Evidence. */
    &tr_reader_saved,
    &tr_reader_likwid_bench,
    &tr_reader_likwid_topology,
    &tr_reader_darshan,
    &tr_reader_ncu,
    &tr_reader_likwid_perfctr,
    &tr_reader_nvidia_smi,
};

static bool reads(const tr_reader *reader, tr_reads kind)
{
    return kind == TR_READS_PROFILE   ? reader->read != NULL
           : kind == TR_READS_TRACE   ? reader->open_trace != NULL
           : kind == TR_READS_RESULTS ? reader->import != NULL
                                      : reader->add_evidence != NULL;
}

bool tr_format_holds_results(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++)
        if (READERS[i]->import && g_strcmp0(READERS[i]->name, name) == 0)
            return true;
    return false;
}

bool tr_is_claimed(const char *path, tr_str head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++)
        if (READERS[i]->claims && READERS[i]->claims(path, head))
            return true;
    return false;
}

const tr_reader *tr_find_reader(tr_reads kind, const char *path, tr_str head, bool is_named)
{
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++) {
        const tr_reader *reader = READERS[i];
        if (!reads(reader, kind) || !reader->sniff ||
            (reader->only_if_named && (!is_named || tr_is_claimed(path, head))))
            continue;
        if (reader->sniff(path, head))
            return reader;
    }
    return NULL;
}

char *tr_whole_of(const char *path, const tr_reader **reader)
{
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++) {
        char *whole = READERS[i]->whole ? READERS[i]->whole(path) : NULL;
        if (whole) {
            *reader = READERS[i];
            return whole;
        }
    }
    return NULL;
}
