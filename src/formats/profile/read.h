/* From one file, or the files of one run, to finished runs. */
#pragma once

#include "formats/reader.h"

/** Fills `source->runs`. A NULL `reader` is chosen by the first file's content. `metadata` holds
 *  "KEY=VALUE" texts, which count for more than the files' own. */
bool tr_read_source(tr_source *source, const tr_reader *reader, const GPtrArray *metadata,
                    GError **error);
