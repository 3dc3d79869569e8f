#include "measure/origin.h"

#include "base/text.h"

void tr_describe_job(tr_json_writer *w)
{
    static const char *const KEYS[][2] = {{"cluster", "SLURM_CLUSTER_NAME"},
                                          {"partition", "SLURM_JOB_PARTITION"},
                                          {"job_id", "SLURM_JOB_ID"},
                                          {"node_list", "SLURM_JOB_NODELIST"}};
    tr_json_open(w, "job", '{');
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (g_getenv(KEYS[i][1]))
            tr_json_put_text(w, KEYS[i][0], g_getenv(KEYS[i][1]));
    tr_json_close(w, '}');
}

char **tr_visible_gpus(const char *value)
{
    static GRegex *device;
    g_auto(GStrv) entries = g_strsplit(value, ",", -1);
    g_autoptr(GStrvBuilder) devices = g_strv_builder_new();
    for (char **entry = entries;
         *entry && tr_text_matches(&device, "^(\\d+\\z|(GPU|MIG)-)", g_strstrip(*entry)); entry++)
        g_strv_builder_add(devices, *entry);
    return g_strv_builder_end(devices);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GArray *tr_recorded_variables(char **environment, const GPtrArray *kept)
{
    static const char HARMLESS[] =
        "(?-i)^(OMP_(NUM_THREADS|PLACES|PROC_BIND|SCHEDULE|DYNAMIC|WAIT_POLICY|STACKSIZE|MAX_"
        "ACTIVE_LEVELS)"
        "|(KOKKOS|MKL|OPENBLAS|BLIS)_NUM_THREADS|KMP_AFFINITY|GOMP_CPU_AFFINITY|(CUDA|HIP|ROCR)_"
        "VISIBLE_DEVICES"
        "|OMPI_MCA_(btl|pml)|UCX_TLS|FI_PROVIDER|MPICH_GPU_SUPPORT_ENABLED|LOADEDMODULES)\\z";
    static GRegex *harmless;
    g_auto(GStrv) sorted = g_strdupv(environment);
    qsort(sorted, g_strv_length(sorted), sizeof *sorted, by_text);
    GArray *variables = tr_pairs_new();
    for (char **entry = sorted; *entry; entry++) {
        g_auto(GStrv) pair = g_strsplit(*entry, "=", 2);
        if (pair[0] && pair[1] &&
            (tr_text_matches(&harmless, HARMLESS, pair[0]) ||
             g_ptr_array_find_with_equal_func((GPtrArray *)kept, pair[0], g_str_equal, NULL)))
            tr_pairs_set(variables, pair[0], pair[1]);
    }
    return variables;
}

void tr_describe_environment(char **environment, const GPtrArray *kept, tr_json_writer *w)
{
    g_autoptr(GArray) variables = tr_recorded_variables(environment, kept);
    tr_json_open(w, "environment", '{');
    TR_EACH_PAIR (variable, variables)
        tr_json_put_text(w, variable->name, variable->text);
    tr_json_close(w, '}');
}
