#include "measure/assess/nvml.h"

#include <dlfcn.h>

enum { SUCCESS = 0, CLOCK_OF_MULTIPROCESSORS = 1, MAX_DEVICES = 64, INTERVAL_US = 50000 };

typedef struct {
    unsigned kernels, memory; /* per cent of the time */
} utilisation;

typedef struct {
    unsigned long long total, free, used;
} memory;

/* In the order of NAMES. Older drivers lack the last. */
typedef struct {
    int (*start)(void), (*stop)(void), (*count)(unsigned *), (*handle)(unsigned, void **);
    int (*utilisation)(void *, utilisation *), (*memory)(void *, memory *);
    int (*clock_mhz)(void *, int, unsigned *), (*cores)(void *, unsigned *);
} functions;

static const char *const NAMES[] = {"nvmlInit_v2",
                                    "nvmlShutdown",
                                    "nvmlDeviceGetCount_v2",
                                    "nvmlDeviceGetHandleByIndex_v2",
                                    "nvmlDeviceGetUtilizationRates",
                                    "nvmlDeviceGetMemoryInfo",
                                    "nvmlDeviceGetMaxClockInfo",
                                    "nvmlDeviceGetNumGpuCores"};

struct tr_gpu_watch {
    functions nvml;
    void *handles[MAX_DEVICES];
    tr_gpu_samples devices[MAX_DEVICES];
    unsigned count;
    GThread *thread;
    int must_stop; /* atomic */
};

/* The library stays loaded, since it may have threads of its own. */
static const char *load(functions *nvml)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW), *found[G_N_ELEMENTS(NAMES)];
    G_STATIC_ASSERT(sizeof found == sizeof *nvml);
    if (!library)
        return "there is no NVIDIA driver";
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (!(found[i] = dlsym(library, NAMES[i])) && i + 1 < G_N_ELEMENTS(NAMES))
            return "the NVIDIA driver is too old";
    memcpy(nvml, found, sizeof found);
    return nvml->start() == SUCCESS ? NULL : "the NVIDIA driver does not answer";
}

static void *take_samples(void *data)
{
    tr_gpu_watch *w = data;
    do {
        g_usleep(INTERVAL_US);
        for (size_t i = 0; i < w->count; i++) {
            tr_gpu_samples *d = &w->devices[i];
            utilisation u = {0};
            memory m = {0};
            bool has_memory = w->nvml.memory(w->handles[i], &m) == SUCCESS;
            tr_tally_add(&d->utilisation, w->nvml.utilisation(w->handles[i], &u) == SUCCESS
                                              ? u.kernels / 100.0
                                              : NAN);
            tr_tally_add(&d->used_bytes, has_memory ? (double)m.used : NAN);
            tr_tally_add(&d->memory_bytes, has_memory ? (double)m.total : NAN);
        }
    } while (!g_atomic_int_get(&w->must_stop));
    return NULL;
}

tr_gpu_watch *tr_gpu_watch_start(tr_evidence *e)
{
    g_autofree tr_gpu_watch *w = g_new0(tr_gpu_watch, 1);
    const char *obstacle = load(&w->nvml);
    if (obstacle) {
        e->of[TR_TOPIC_GPU].obstacle = obstacle;
        return NULL;
    }
    unsigned count = 0;
    w->nvml.count(&count);
    for (unsigned i = 0; i < MIN(count, MAX_DEVICES); i++)
        w->count += w->nvml.handle(i, &w->handles[w->count]) == SUCCESS;
    w->thread = g_thread_new("nvml", take_samples, w);
    return g_steal_pointer(&w);
}

/* As data sheets have it: an FMA in single precision on each core, at the highest clock. */
static double peak_of(const functions *nvml, void *handle)
{
    unsigned cores = 0, mhz = 0;
    bool is_known = nvml->cores && nvml->cores(handle, &cores) == SUCCESS &&
                    nvml->clock_mhz(handle, CLOCK_OF_MULTIPROCESSORS, &mhz) == SUCCESS;
    return is_known && cores > 0 && mhz > 0 ? 2e6 * cores * mhz : NAN;
}

void tr_gpu_watch_finish(tr_gpu_watch *w, tr_evidence *e)
{
    if (!w)
        return;
    g_atomic_int_set(&w->must_stop, true);
    g_thread_join(w->thread);
    const tr_gpu_samples *busiest =
        e ? tr_evidence_add_gpus(e, w->devices, w->count, "NVML") : NULL;
    if (busiest)
        e->gpu.peak_flops = peak_of(&w->nvml, w->handles[busiest - w->devices]);
    else if (e)
        e->of[TR_TOPIC_GPU].obstacle = "the NVIDIA driver tells no GPU's utilisation";
    w->nvml.stop();
    g_free(w);
}
