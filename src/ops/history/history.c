/* The group of ops on results over commits. */
#include "ops/core/op.h"

extern const tr_op tr_op_history_add, tr_op_history_changes, tr_op_history_plot,
    tr_op_history_export, tr_op_history_wiki, tr_op_history_site;

const tr_op tr_op_history = {
    .name = "history",
    .operands = "COMMAND STORE",
    .summary = "Store results, and find the commits that changed them.",
    .examples = "  treering history add . runs --branch results --push\n"
                "  treering history changes . --branch results\n",
    .members = (const tr_op *const[]){&tr_op_history_add, &tr_op_history_changes,
                                      &tr_op_history_plot, &tr_op_history_export,
                                      &tr_op_history_wiki, &tr_op_history_site, NULL},
};
