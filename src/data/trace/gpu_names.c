#include "data/trace/gpu_names.h"

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(name, *prefixes))
            return true;
    return false;
}

/* What follows the prefix of CUDA's or HIP's functions, or NULL. */
static const char *runtime_function(const char *name)
{
    static const char *const PREFIXES[] = {"cuda", "cu", "hip"};
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++)
        if (g_str_has_prefix(name, PREFIXES[i]) && g_ascii_isupper(name[strlen(PREFIXES[i])]))
            return name + strlen(PREFIXES[i]);
    return NULL;
}

/* Only beginnings are compared, since tracers append versions, as in cudaMemcpy_v3020. A copy that
 * is not asynchronous waits for the kernels before it, and then for the transfer. */
static bool waits_for_gpu(const char *name)
{
    static const char *const SYNCHRONISING[] = {"DeviceSynchronize", "StreamSynchronize",
                                                "EventSynchronize",  "CtxSynchronize",
                                                "ThreadSynchronize", NULL};
    static const char *const OTHERS[] = {
        "hsa_signal_wait_", "hsa_amd_signal_wait_", "clFinish", "clWaitForEvents",
        "<gpu sync>",       "COMPUTE IDLE",         NULL};
    const char *function = runtime_function(name);
    if (!function)
        return starts_with_any(name, OTHERS);
    return starts_with_any(function, SYNCHRONISING) ||
           (g_str_has_prefix(function, "Memcpy") && !strstr(function, "Async"));
}

/* ncclAllReduce only enqueues; ncclDevKernel_AllReduce_Sum_f32_RING_LL runs on the GPU. */
static bool is_communication_kernel(const char *name)
{
    static const char *const LIBRARIES[] = {"nccl", "rccl", "msccl", NULL};
    tr_str rest = tr_str_of(name);
    tr_str_skip(&rest, "[kernel] ");
    tr_str_skip(&rest, "void ");
    if (tr_str_skip(&rest, "_Z")) /* a mangled name, which starts with its length */
        rest.at += strspn(rest.at, "0123456789");
    tr_str function = {rest.at, strcspn(rest.at, "<( ")};
    return starts_with_any(rest.at, LIBRARIES) && !g_str_has_prefix(rest.at, "ncclLaunch") &&
           (tr_str_holds(function, "Kernel") || tr_str_holds(function, "_kernel"));
}

tr_region_kind tr_gpu_kind_of(const char *name)
{
    static const char *const COPIES[] = {"[memcpy",
                                         "[memset]",
                                         "<gpu copy",
                                         "<gpu memset>",
                                         "__amd_rocclr_copyBuffer",
                                         "__amd_rocclr_fillBuffer",
                                         NULL};
    return waits_for_gpu(name)             ? TR_REGION_IDLE
           : is_communication_kernel(name) ? TR_REGION_COMMUNICATION
           : starts_with_any(name, COPIES) ? TR_REGION_COPY
                                           : TR_REGION_WORK;
}
