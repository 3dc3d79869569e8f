#include "formats/trace/chrome_gpu.h"

#include "base/number.h"

void tr_chrome_gpu_clear(tr_chrome_gpu *gpu)
{
    tr_launch_log_clear(&gpu->launches);
    tr_index_clear(&gpu->pids);
    g_clear_pointer(&gpu->processes, g_array_unref);
}

/* rocprof writes most numbers as strings. */
static bool read_id(const tr_chrome_event *event, const tr_json *value, uint64_t *id)
{
    double number = 0;
    if (!value || !tr_parse_number(tr_json_text(event->doc, value), &number) || number < 0 ||
        number > 0x1p63)
        return false;
    *id = (uint64_t)number;
    return true;
}

static bool read_argument(const tr_chrome_event *event, const char *key, uint64_t *id)
{
    const tr_json *value = tr_json_get(event->args, key, TR_JSON_NUMBER);
    return read_id(event, value ? value : tr_json_get(event->args, key, TR_JSON_STRING), id);
}

/* rocprof's are "COPY", "GPU0" and so on. Older versions put a number for sorting in front. */
void tr_chrome_gpu_name_process(tr_chrome_gpu *gpu, const tr_chrome_event *event, const char *name)
{
    tr_str rest = tr_str_of(name + strspn(name, "0123456789 "));
    tr_gpu_slice process = {TR_GPU_COPY, .shares_thread = true};
    double device = 0;
    uint64_t pid = 0;
    if (strcmp(rest.at, "COPY") != 0) {
        if (!tr_str_skip(&rest, "GPU"))
            return;
        process = (tr_gpu_slice){tr_str_skip(&rest, " Barriers") ? TR_GPU_WAIT : TR_GPU_KERNEL};
        if (!tr_parse_number(tr_str_trim(rest), &device) || device < 0 || device > G_MAXINT)
            return;
        process.device = (uint32_t)device;
    }
    if (!gpu->processes)
        gpu->processes = g_array_new(false, false, sizeof(tr_gpu_slice));
    if (read_id(event, event->pid, &pid) && tr_index_add(&gpu->pids, pid) == gpu->processes->len)
        g_array_append_val(gpu->processes, process);
}

static tr_gpu_slice classify_rocprof(const tr_chrome_gpu *gpu, const tr_chrome_event *event)
{
    uint64_t pid = 0, device = 0;
    uint32_t place =
        read_id(event, event->pid, &pid) ? tr_index_find(&gpu->pids, pid) : TR_NOT_INDEXED;
    if (place == TR_NOT_INDEXED || !tr_json_get(event->args, "BeginNs", TR_JSON_STRING))
        return (tr_gpu_slice){TR_ON_HOST};
    tr_gpu_slice slice = g_array_index(gpu->processes, tr_gpu_slice, place);
    if (slice.shares_thread && read_argument(event, "dev-id", &device))
        slice.device = (uint32_t)device;
    if (strcmp(tr_chrome_string(event->name), "<barrier packet>") == 0)
        slice.role = TR_GPU_WAIT;
    return slice;
}

/* The category is the kind of the region, which the reader has taken over. */
static tr_gpu_slice classify_own(const tr_chrome_event *event, const char *category)
{
    uint64_t device = 0;
    if (!read_argument(event, "gpu", &device))
        return (tr_gpu_slice){TR_ON_HOST};
    return (tr_gpu_slice){strcmp(category, "label") == 0 ? TR_GPU_LABEL : TR_GPU_KERNEL,
                          (uint32_t)device};
}

tr_gpu_slice tr_chrome_gpu_classify(const tr_chrome_gpu *gpu, const tr_chrome_event *event)
{
    /* Kineto's, under their old and new names. */
    static const struct {
        const char *category;
        tr_gpu_role role;
    } ROLES[] = {{"kernel", TR_GPU_KERNEL},   {"Kernel", TR_GPU_KERNEL},
                 {"gpu_memcpy", TR_GPU_COPY}, {"Memcpy", TR_GPU_COPY},
                 {"gpu_memset", TR_GPU_COPY}, {"Memset", TR_GPU_COPY},
                 {"cuda_sync", TR_GPU_WAIT},  {"gpu_user_annotation", TR_GPU_LABEL}};
    const char *category = tr_chrome_string(event->category);
    if (gpu->is_ours)
        return classify_own(event, category);
    if (!*category && gpu->processes)
        return classify_rocprof(gpu, event);
    for (size_t i = 0; i < G_N_ELEMENTS(ROLES); i++) {
        if (*category != *ROLES[i].category || strcmp(category, ROLES[i].category) != 0)
            continue;
        uint64_t device = 0;
        if (!read_id(event, event->pid, &device))
            read_argument(event, "device", &device);
        return (tr_gpu_slice){ROLES[i].role, (uint32_t)device,
                              .is_serial = ROLES[i].role <= TR_GPU_COPY};
    }
    return (tr_gpu_slice){TR_ON_HOST};
}

/* rocprof's arrows end where a kernel starts, and tell it by nothing else. */
static uint64_t key_of_place(const tr_chrome_event *event, tr_ticks time)
{
    uint64_t pid = 0;
    read_id(event, event->pid, &pid);
    return tr_scramble(pid) + (uint64_t)time;
}

uint32_t tr_chrome_gpu_launch(tr_chrome_gpu *gpu, const tr_chrome_event *event, tr_gpu_role role,
                              const tr_held_track *track, tr_ticks start)
{
    const char *category = tr_chrome_string(event->category);
    uint64_t key = 0;
    if (role == TR_GPU_KERNEL || role == TR_GPU_COPY) {
        if (!*category)
            return tr_launch_log_refer(&gpu->launches, key_of_place(event, start));
        return read_argument(event, "correlation", &key) ? tr_launch_log_refer(&gpu->launches, key)
                                                         : 0;
    }
    if (role == TR_ON_HOST &&
        (g_str_has_suffix(category, "untime") || g_str_has_suffix(category, "_driver")) &&
        read_argument(event, "correlation", &key))
        tr_launch_log_add_call(&gpu->launches, key, track, start);
    return 0;
}

bool tr_chrome_gpu_is_flow(const tr_chrome_gpu *gpu, const tr_chrome_event *event)
{
    return gpu->processes && event->id && event->id->type == TR_JSON_NUMBER &&
           strcmp(tr_chrome_string(event->category), "DataFlow") == 0;
}

void tr_chrome_gpu_flow(tr_chrome_gpu *gpu, const tr_chrome_event *event,
                        const tr_held_track *track, tr_ticks time)
{
    if (*tr_chrome_string(event->phase) == 's') {
        gpu->flow.id = event->id->number;
        gpu->flow.thread = track;
        gpu->flow.start = time;
    } else if (gpu->flow.thread && gpu->flow.id == event->id->number) {
        tr_launch_log_add_call(&gpu->launches, key_of_place(event, time), gpu->flow.thread,
                               gpu->flow.start);
    }
}

void tr_give_gpu_role(tr_trace *trace, uint32_t region, tr_gpu_role role, tr_index *running)
{
    tr_trace_region *own = &g_array_index(trace->regions, tr_trace_region, region);
    if (role == TR_GPU_KERNEL || role == TR_GPU_COPY)
        tr_index_add(running, region);
    if (role == TR_GPU_COPY || role == TR_GPU_WAIT)
        own->kind = role == TR_GPU_COPY ? TR_REGION_COPY : TR_REGION_IDLE;
    own->is_label = role == TR_GPU_LABEL && tr_index_find(running, region) == TR_NOT_INDEXED;
}
