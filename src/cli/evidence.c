#include "cli/evidence.h"

#include "cli/host.h"
#include "cli/output.h"
#include "formats/assess/evidence.h"

GPtrArray *cli_read_evidence(tr_evidence *e, const GPtrArray *inputs, GError **error)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (size_t i = 0; i < inputs->len; i++) {
        g_autoptr(GError) cause = NULL;
        if (!cli_is_study(inputs->pdata[i]) && tr_evidence_read(e, inputs->pdata[i], &cause))
            continue;
        if (cause && !g_error_matches(cause, TR_ERROR, TR_ERROR_FOREIGN)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        g_ptr_array_add(others, inputs->pdata[i]);
    }
    return g_steal_pointer(&others);
}

bool cli_take_node_of(tr_evidence *e, const tr_study *study, GError **error)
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

void cli_show_ceilings_progress(double share)
{
    if (share < 1)
        cli_show_bar("ceilings", share, "");
    else
        cli_end_progress();
}
