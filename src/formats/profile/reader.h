/* What a file format provides. A format is one tr_reader, and one line in the list in reader.c. */
#pragma once

#include "formats/source.h"

typedef struct {
    const char *name;
    bool only_if_named; /* or matched by a pattern: too plain to be told from other files */
    bool has_raw_names; /* they are a running program's bytes, which nobody could save as UTF-8 */
    /** Whether a file that starts with `head` is in this format. */
    bool (*sniff)(const char *path, tr_str head);
    /** Whether a file that no format recognises was meant to be this one, and so is damaged. */
    bool (*claims)(const char *path, tr_str head);
    /** Where several files make one run: a new path for the whole that this one is a part of, or
     *  NULL if it is none. Parts with the same whole are read together, and are not sniffed. */
    char *(*whole)(const char *path);
    /** Adds runs to the source. It may still find that the file is foreign (TR_ERROR_FOREIGN). */
    bool (*read)(tr_source *source, GError **error);
} tr_reader;

extern const tr_reader tr_reader_record, tr_reader_probe, tr_reader_cali, tr_reader_json_split,
    tr_reader_cube, tr_reader_hpctoolkit_xml, tr_reader_hpctoolkit_v4, tr_reader_tau,
    tr_reader_timemory, tr_reader_kokkos_stack_text, tr_reader_kokkos_stack_json,
    tr_reader_kokkos_kernels_dat, tr_reader_kokkos_kernels_json, tr_reader_hatchet,
    tr_reader_hatchet_literal, tr_reader_pyinstrument, tr_reader_callgrind, tr_reader_gprof2dot,
    tr_reader_pstats, tr_reader_extrap_text, tr_reader_extrap_json, tr_reader_extrap_saved,
    tr_reader_extrap_lines, tr_reader_table, tr_reader_folded, tr_reader_trace;

/** The whole that a file is a part of, and its reader; NULL for a file that stands alone. */
char *tr_whole_of(const char *path, const tr_reader **reader);

/** Fills `source->runs` with finished runs. A NULL `reader` is chosen by the first file's content.
 *  `metadata` holds "KEY=VALUE" texts, which count for more than the files' own. */
bool tr_read_source(tr_source *source, const tr_reader *reader, const GPtrArray *metadata,
                    GError **error);
