#include "ops/core/op.h"

GArray *tr_op_options(const tr_op *op)
{
    GArray *all = g_array_new(false, false, sizeof(tr_option));
    for (const tr_section *section = op->sections; section->options; section++) {
        for (const tr_option *option = section->options; option->name; option++) {
            tr_option placed = *option;
            placed.offset += option->home == TR_IN_OP ? section->offset : 0;
            g_array_append_val(all, placed);
        }
    }
    return all;
}

bool tr_op_has_section(const tr_op *op, const tr_option *table)
{
    const tr_section *section = op->sections;
    while (section->options && section->options != table)
        section++;
    return section->options;
}

GPtrArray *tr_list_ops(const tr_op *const *ops)
{
    GPtrArray *all = g_ptr_array_new();
    for (; *ops; ops++) {
        g_ptr_array_add(all, (tr_op *)*ops);
        for (size_t i = 0; (*ops)->members && (*ops)->members[i]; i++)
            g_ptr_array_add(all, (tr_op *)(*ops)->members[i]);
    }
    return all;
}

const char *tr_op_last_word(const tr_op *op)
{
    const char *space = strchr(op->name, ' ');
    return space ? space + 1 : op->name;
}
