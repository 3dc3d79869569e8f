#include "measure/assess/nvml.h"

#include <dlfcn.h>
#include <glib/gstdio.h>

#include "base/context.h"
#include "measure/origin.h"

enum { SUCCESS = 0, CLOCK_OF_MULTIPROCESSORS = 1, MAX_DEVICES = 64, INTERVAL_US = 50000 };

typedef struct {
    unsigned kernels, memory; /* per cent of the time */
} utilisation;

typedef struct {
    unsigned long long total, free, used;
} memory;

typedef struct {
    unsigned pid;
    unsigned long long used;
} process;

/* In the order of NAMES. Older drivers lack those from `cores` on. */
typedef struct {
    int (*start)(void), (*stop)(void), (*count)(unsigned *), (*handle)(unsigned, void **);
    int (*utilisation)(void *, utilisation *), (*memory)(void *, memory *);
    int (*clock_mhz)(void *, int, unsigned *), (*cores)(void *, unsigned *);
    int (*uuid)(void *, char *, unsigned), (*processes)(void *, unsigned *, process *);
} functions;

static const char *const NAMES[] = {"nvmlInit_v2",
                                    "nvmlShutdown",
                                    "nvmlDeviceGetCount_v2",
                                    "nvmlDeviceGetHandleByIndex_v2",
                                    "nvmlDeviceGetUtilizationRates",
                                    "nvmlDeviceGetMemoryInfo",
                                    "nvmlDeviceGetMaxClockInfo",
                                    "nvmlDeviceGetNumGpuCores",
                                    "nvmlDeviceGetUUID",
                                    "nvmlDeviceGetComputeRunningProcesses"};

/* Who has been seen to compute on a device. */
typedef struct {
    bool program, others;
} users;

struct tr_gpu_watch {
    functions nvml;
    void *handles[MAX_DEVICES];
    tr_gpu_samples devices[MAX_DEVICES];
    users users[MAX_DEVICES];
    GHashTable *earlier; /* the ids of the processes that were on any of them before the program */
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
        if (!(found[i] = dlsym(library, NAMES[i])) &&
            i < offsetof(functions, cores) / sizeof *found)
            return "the NVIDIA driver is too old";
    memcpy(nvml, found, sizeof found);
    return nvml->start() == SUCCESS ? NULL : "the NVIDIA driver does not answer";
}

/* In a container the driver's ids are not ours, so only the time of its coming tells whose a
 * process is. Elsewhere its owner does too. */
static void see_users(tr_gpu_watch *w, size_t device, bool has_started)
{
    process found[256];
    unsigned count = G_N_ELEMENTS(found);
    if (!w->nvml.processes || w->nvml.processes(w->handles[device], &count, found) != SUCCESS)
        return;
    for (size_t i = 0; i < MIN(count, G_N_ELEMENTS(found)); i++) {
        g_autofree char *path = g_strdup_printf("/proc/%u", found[i].pid);
        GStatBuf status;
        if (!has_started)
            g_hash_table_add(w->earlier, GUINT_TO_POINTER(found[i].pid));
        if (g_hash_table_contains(w->earlier, GUINT_TO_POINTER(found[i].pid)) ||
            (g_stat(path, &status) == 0 && status.st_uid != getuid()))
            w->users[device].others = true;
        else
            w->users[device].program = true;
    }
}

static void *take_samples(void *data)
{
    tr_gpu_watch *w = data;
    do {
        g_usleep(INTERVAL_US);
        for (size_t i = 0; i < w->count; i++) {
            tr_gpu_samples *d = &w->devices[i];
            see_users(w, i, true);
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

/* NVML lists all of a node's GPUs, whatever CUDA would show the program. */
static bool is_visible(const functions *nvml, unsigned index, void *handle, char **visible)
{
    char uuid[96] = "";
    if (nvml->uuid && nvml->uuid(handle, uuid, sizeof uuid) != SUCCESS)
        *uuid = '\0';
    for (char **entry = visible; entry && *entry; entry++)
        if (g_ascii_isdigit(**entry) ? g_ascii_strtoull(*entry, NULL, 10) == index
                                     : g_str_has_prefix(uuid, *entry))
            return true;
    return !visible;
}

static void free_watch(tr_gpu_watch *w)
{
    w->nvml.stop();
    g_hash_table_unref(w->earlier);
    g_free(w);
}

tr_gpu_watch *tr_gpu_watch_start(tr_evidence *e, const char *visible_devices)
{
    functions nvml;
    const char *obstacle = load(&nvml);
    if (obstacle) {
        e->of[TR_TOPIC_GPU].obstacle = obstacle;
        return NULL;
    }
    tr_gpu_watch *w = g_new0(tr_gpu_watch, 1);
    w->nvml = nvml;
    w->earlier = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) visible = visible_devices ? tr_visible_gpus(visible_devices) : NULL;
    unsigned count = 0;
    nvml.count(&count);
    for (unsigned i = 0; i < MIN(count, MAX_DEVICES); i++)
        if (nvml.handle(i, &w->handles[w->count]) == SUCCESS &&
            is_visible(&nvml, i, w->handles[w->count], visible))
            see_users(w, w->count++, false);
    w->thread = w->count > 0 ? tr_thread_start("nvml", take_samples, w) : NULL;
    if (w->thread)
        return w;
    e->of[TR_TOPIC_GPU].obstacle = "the NVIDIA driver has no GPU that the program may use";
    free_watch(w);
    return NULL;
}

/* As data sheets have it: an FMA in single precision on each core, at the highest clock. */
static double peak_of(const functions *nvml, void *handle)
{
    unsigned cores = 0, mhz = 0;
    bool is_known = nvml->cores && nvml->cores(handle, &cores) == SUCCESS &&
                    nvml->clock_mhz(handle, CLOCK_OF_MULTIPROCESSORS, &mhz) == SUCCESS;
    return is_known && cores > 0 && mhz > 0 ? 2e6 * cores * mhz : NAN;
}

/* The devices that the program was seen on count; without any, those that nobody else was on. */
static void take_own_devices(tr_gpu_watch *w, tr_evidence *e)
{
    bool was_seen = false, has_own = false;
    for (size_t i = 0; i < w->count; i++)
        was_seen |= w->users[i].program;
    for (size_t i = 0; i < w->count; i++) {
        bool is_own = was_seen ? w->users[i].program : !w->users[i].others;
        has_own |= is_own;
        if (!is_own)
            w->devices[i] = (tr_gpu_samples){0};
    }
    const tr_gpu_samples *busiest = tr_evidence_add_gpus(e, w->devices, w->count, "NVML");
    if (!busiest) {
        e->of[TR_TOPIC_GPU].obstacle = has_own ? "the NVIDIA driver tells no GPU's utilisation"
                                               : "only other programs were seen on the GPUs";
        return;
    }
    e->gpu.peak_flops = peak_of(&w->nvml, w->handles[busiest - w->devices]);
    if (w->users[busiest - w->devices].others)
        tr_note(e->of[TR_TOPIC_GPU].warnings,
                "another program used the same GPU, and its work counts in the utilisation");
}

void tr_gpu_watch_finish(tr_gpu_watch *w, tr_evidence *e)
{
    if (!w)
        return;
    g_atomic_int_set(&w->must_stop, true);
    g_thread_join(w->thread);
    if (e)
        take_own_devices(w, e);
    free_watch(w);
}
