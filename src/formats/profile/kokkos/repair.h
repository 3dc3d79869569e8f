/* Kokkos Tools prints its JSON by hand, one member a line, with names not escaped in full and with
 * C's "nan". Such a file is mended before it is parsed. */
#pragma once

#include "base/json.h"
#include "base/stream.h"

typedef struct {
    tr_json_doc *doc;
    GString *mended; /* NULL if the file was valid */
} tr_kokkos_json;

tr_kokkos_json *tr_kokkos_json_read(tr_stream *in, GError **error);
void tr_kokkos_json_free(tr_kokkos_json *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_kokkos_json, tr_kokkos_json_free)
