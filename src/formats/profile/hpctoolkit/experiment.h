/* experiment.xml, the description of an HPCToolkit database from before version 4. */
#pragma once

#include "formats/source.h"

typedef struct {
    uint32_t id; /* a node of the XML tree; or a column of the .metric-db files */
    union {
        tr_node row;
        tr_column *column;
    };
    /* Of an inlined frame: the row of the procedure that it lies in, whose exclusive value contains
     * the frame's own. Otherwise TR_NO_NODE. */
    tr_node host;
} tr_hpc_link;

typedef struct {
    GArray *nodes, *metrics; /* of tr_hpc_link */
} tr_hpc_experiment;

/** Gives `run` its tree and metadata. With `per_thread`, it adds empty columns for the metrics of
 *  the .metric-db files, and links nodes and metrics; otherwise the XML's summaries are read. */
bool tr_hpc_read_experiment(tr_run *run, tr_source *source, bool per_thread,
                            tr_hpc_experiment links, GError **error);
