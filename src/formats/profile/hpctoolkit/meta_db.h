/* meta.db, the description of a version 4 HPCToolkit database. */
#pragma once

#include "formats/source.h"

typedef struct {
    GHashTable *rows; /* context id to row plus one, for the contexts that are regions */
    GHashTable
        *frames; /* the same for all contexts, with the region that holds each; if asked for */
    GPtrArray *by_value_id, *by_statistic_id; /* of tr_column, with gaps */
    int rank_kind, thread_kind;               /* in profiles' id tuples; -1 if there is none */
} tr_hpc_meta;

/** Reads the open file, and gives `run` its tree, its metadata and empty columns. */
tr_hpc_meta *tr_hpc_read_meta(tr_run *run, tr_source *source, bool with_frames, GError **error);
void tr_hpc_meta_free(tr_hpc_meta *meta);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_hpc_meta, tr_hpc_meta_free)

enum { TR_HPC_HEADER_BYTES = 16, TR_HPC_FOOTER_BYTES = 8 };

/** Checks a file's first and last bytes. `tag` is "meta" or "prof". */
bool tr_hpc_check_frame(const char *header, const char *footer, const char *tag, GError **error);
