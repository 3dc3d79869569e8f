#include "ops/inputs/evidence.h"

#include "base/context.h"
#include "base/text.h"
#include "formats/assess/evidence.h"

/* By path, with each once, and saved assessments last. */
static GPtrArray *reading_order(const GPtrArray *inputs)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    GPtrArray *order = g_ptr_array_new(), *saved = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)inputs, NULL, NULL);
    tr_text_sort(sorted);
    for (size_t i = 0; i < sorted->len; i++)
        if (i == 0 || strcmp(sorted->pdata[i], sorted->pdata[i - 1]) != 0)
            g_ptr_array_add(tr_is_saved_assessment(sorted->pdata[i]) ? saved : order,
                            sorted->pdata[i]);
    g_ptr_array_extend_and_steal(order, saved);
    return order;
}

GPtrArray *tr_read_evidence_among(const tr_request *r, tr_evidence *e, const GPtrArray *inputs,
                                  GError **error)
{
    g_autoptr(GPtrArray) order = reading_order(inputs);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < order->len; i++) {
        g_autoptr(GError) cause = NULL;
        if (!tr_held_study_of(r, order->pdata[i]) && tr_evidence_read(e, order->pdata[i], &cause))
            g_hash_table_add(taken, order->pdata[i]);
        if (cause && !g_error_matches(cause, TR_ERROR, TR_ERROR_FOREIGN)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
    }
    GPtrArray *others = g_ptr_array_new();
    for (size_t i = 0; i < inputs->len; i++)
        if (!g_hash_table_contains(taken, inputs->pdata[i]))
            g_ptr_array_add(others, inputs->pdata[i]);
    return others;
}

bool tr_take_node_of(tr_evidence *e, const tr_study *study, GError **error)
{
    const tr_run *run = tr_study_run(study, 0);
    if (strcmp(run->format, "record") != 0 || !g_file_test(run->path, G_FILE_TEST_IS_REGULAR))
        return true;
    tr_hardware theirs = tr_hardware_unknown();
    if (!tr_hardware_read_record(&theirs, run->path, error))
        return false;
    if (g_strcmp0(theirs.host, g_get_host_name()) == 0 && e->hardware.count == 0) {
        tr_hardware here = tr_this_node(TR_CEILINGS_IF_KEPT, NULL, NULL);
        if (here.cpu == theirs.cpu)
            tr_hardware_complete(&e->hardware, &here);
    }
    tr_hardware_complete(&e->hardware, &theirs);
    return true;
}

void tr_show_ceilings_progress(double share)
{
    if (share < 1)
        tr_progress("ceilings", share, "");
    else
        tr_progress_end();
}
