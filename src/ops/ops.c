#include "ops/ops.h"

static const tr_op *const OPS[] = {
    &tr_op_read,    &tr_op_metadata, &tr_op_metrics,   &tr_op_info,     &tr_op_tree,
    &tr_op_table,   &tr_op_flat,     &tr_op_imbalance, &tr_op_diff,     &tr_op_stats,
    &tr_op_scaling, &tr_op_analyze,  &tr_op_model,     &tr_op_flame,    &tr_op_export,
    &tr_op_history, &tr_op_machine,  &tr_op_assess,    &tr_op_roofline, &tr_op_trace,
    &tr_op_report,  &tr_op_hotspots, &tr_op_lines,     &tr_op_patterns, &tr_op_comparison,
    NULL,
};

const tr_op *tr_find_op(const char *name, GError **error)
{
    g_autoptr(GPtrArray) all = tr_list_ops(OPS);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < all->len; i++) {
        const tr_op *op = all->pdata[i];
        if (op->run && strcmp(op->name, name) == 0)
            return op;
        if (op->run)
            g_ptr_array_add(names, (char *)op->name);
    }
    tr_fail_unknown(error, "command", name, names);
    return NULL;
}
