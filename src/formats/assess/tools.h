/* The readers behind tr_evidence_read. Each adds to the evidence, and credits the file. */
#pragma once

#include "base/stream.h"
#include "data/assess/evidence.h"

typedef struct {
    bool (*sniff)(tr_str head);
    bool (*read)(tr_evidence *evidence, tr_stream *in, GError **error);
} tr_tool;

extern const tr_tool tr_tool_saved, tr_tool_likwid_bench, tr_tool_likwid_topology,
    tr_tool_likwid_perfctr, tr_tool_darshan, tr_tool_ncu, tr_tool_nvidia_smi;

/** The number at the start of `text`, past any blanks; NaN if there is none, or it is infinite. */
double tr_leading_number(tr_str text);
