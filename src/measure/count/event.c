/* What the kernel demands, and how that is met:
 *
 * - Counting only user space needs no privilege, up to a perf_event_paranoid of 2.
 * - The kernel stops an event that samples too often. So one event counts, and others sample.
 * - An inherited event can have a ring of samples only if it is bound to a CPU.
 * - Each kind of core of a hybrid processor needs an event of its own. That of another kind does
 * not run there, and one that is bound to such a CPU is refused.
 * - With too few counters, events take turns. A scaled count would be a guess, so it is refused. */
#include "measure/count/event.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "data/vocabulary/counts.h"
#include "measure/count/samples.h"
#include "measure/cpus.h"

#if defined(__x86_64__)
#define TWO_INSTRUCTIONS "1: dec %0\n jnz 1b"
#elif defined(__aarch64__)
#define TWO_INSTRUCTIONS "1: subs %0, %0, #1\n b.ne 1b"
#endif

#ifdef TWO_INSTRUCTIONS
static void execute_instructions(uint64_t count)
{
    uint64_t rounds = count / 2 + 1;
    __asm__ volatile(TWO_INSTRUCTIONS : "+r"(rounds) : : "cc");
}
#endif

static void fault_pages(uint64_t count)
{
    volatile char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (uint64_t i = 0; page != MAP_FAILED && i <= count; i++) {
        *page = 1;
        madvise((void *)page, 1, MADV_DONTNEED);
    }
}

/* Page faults are as exact as instructions, and every machine counts them. The tests use them. */
static const tr_event EVENTS[] = {
#ifdef TWO_INSTRUCTIONS
    {"hardware", TR_UNIT_RETIRED, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, 50000,
     execute_instructions, 40000000},
#endif
    {"page-faults", TR_UNIT_FAULTS, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, 8, fault_pages,
     4000},
};

const tr_event *tr_find_event(const char *counter)
{
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS); i++)
        if (strcmp(counter, EVENTS[i].counter) == 0)
            return &EVENTS[i];
    return NULL;
}

/* Only the monitoring units of cores list their `cpus`. Such a unit is chosen by its type in the
 * upper half of `config`. */
GArray *tr_event_configs(const tr_event *event)
{
    static const char UNITS[] = "/sys/bus/event_source/devices";
    GArray *configs = g_array_new(false, false, sizeof(uint64_t));
    g_autoptr(GDir) units = event->type == PERF_TYPE_HARDWARE ? g_dir_open(UNITS, 0, NULL) : NULL;
    for (const char *name = NULL; units && (name = g_dir_read_name(units));) {
        g_autofree char *cpus = g_build_filename(UNITS, name, "cpus", NULL),
                        *path = g_build_filename(UNITS, name, "type", NULL), *type = NULL;
        if (!g_file_test(cpus, G_FILE_TEST_EXISTS) || !g_file_get_contents(path, &type, NULL, NULL))
            continue;
        uint64_t config = g_ascii_strtoull(type, NULL, 10) << 32 | event->config;
        g_array_append_val(configs, config);
    }
    if (configs->len < 2)
        g_array_append_val(g_array_set_size(configs, 0), event->config);
    return configs;
}

typedef struct {
    int fd;
    struct perf_event_mmap_page *head; /* the data follow, a page on */
    size_t data_bytes;
} ring;

struct tr_watch {
    GArray *counters; /* of int */
    GArray *rings;
    int period;
    tr_count_samples *samples;
};

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void tr_watch_free(tr_watch *watch)
{
    for (size_t i = 0; i < watch->counters->len; i++)
        close(g_array_index(watch->counters, int, i));
    for (size_t i = 0; i < watch->rings->len; i++) {
        ring r = g_array_index(watch->rings, ring, i);
        munmap(r.head, page_bytes() + r.data_bytes);
        close(r.fd);
    }
    g_array_unref(watch->counters);
    g_array_unref(watch->rings);
    tr_count_samples_free(watch->samples);
    g_free(watch);
}

static int open_event(struct perf_event_attr attributes, uint64_t config, pid_t child, int cpu)
{
    attributes.config = config;
    return (int)syscall(SYS_perf_event_open, &attributes, child, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

/* A user may lock little memory, which all ranks of the node share. A CPU that gets no ring only
 * makes the functions' shares less sure. */
static void add_ring(tr_watch *watch, int fd, size_t pages)
{
    for (; pages > 0; pages /= 2) {
        void *head =
            mmap(NULL, (1 + pages) * page_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        if (head != MAP_FAILED) {
            g_array_append_vals(watch->rings, &(ring){fd, head, pages * page_bytes()}, 1);
            return;
        }
    }
    close(fd);
}

static void start_sampling(tr_watch *watch, struct perf_event_attr attributes,
                           const GArray *configs, pid_t child)
{
    enum { FEW_CPUS = 8, LARGE_RING_PAGES = 64, SMALL_RING_PAGES = 8 };
    attributes.sample_period = (uint64_t)watch->period;
    attributes.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    attributes.mmap = attributes.task = attributes.sample_id_all = true;
    tr_cpus cpus;
    tr_cpus_allowed(&cpus);
    for (const tr_cpu *cpu = cpus.items; cpu < cpus.items + cpus.count; cpu++) {
        int fd = -1;
        for (size_t i = 0; fd < 0 && i < configs->len; i++)
            fd = open_event(attributes, g_array_index(configs, uint64_t, i), child, cpu->number);
        if (fd >= 0)
            add_ring(watch, fd, cpus.count <= FEW_CPUS ? LARGE_RING_PAGES : SMALL_RING_PAGES);
    }
}

static bool fail_to_open(GError **error)
{
    return errno == EACCES || errno == EPERM
               ? tr_fail(error, TR_ERROR_USAGE,
                         "perf_event_open is forbidden, by a perf_event_paranoid above 2 or by a "
                         "container")
               : tr_fail(error, TR_ERROR_USAGE, "the kernel offers no such counter (%s)",
                         g_strerror(errno));
}

/* The period differs from run to run, so that no function is always missed. */
tr_watch *tr_watch_new(const tr_event *event, pid_t child, bool from_exec, GError **error)
{
    g_autoptr(tr_watch) watch = g_new(tr_watch, 1);
    *watch =
        (tr_watch){g_array_new(false, false, sizeof(int)), g_array_new(false, false, sizeof(ring)),
                   g_random_int_range(event->least_period, event->least_period * 3 / 2) | 1,
                   tr_count_samples_new()};
    struct perf_event_attr attributes = {.type = event->type,
                                         .size = sizeof attributes,
                                         .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                        PERF_FORMAT_TOTAL_TIME_RUNNING,
                                         .disabled = from_exec,
                                         .enable_on_exec = from_exec,
                                         .inherit = true,
                                         .exclude_kernel = true,
                                         .exclude_hv = true};
    g_autoptr(GArray) configs = tr_event_configs(event);
    for (size_t i = 0; i < configs->len; i++) {
        int fd = open_event(attributes, g_array_index(configs, uint64_t, i), child, -1);
        if (fd < 0) {
            fail_to_open(error);
            return NULL;
        }
        g_array_append_val(watch->counters, fd);
    }
    start_sampling(watch, attributes, configs, child);
    return g_steal_pointer(&watch);
}

static void drain_ring(ring r, GByteArray *records)
{
    const guint8 *data = (const guint8 *)r.head + page_bytes();
    uint64_t end = __atomic_load_n(&r.head->data_head, __ATOMIC_ACQUIRE);
    size_t start = r.head->data_tail % r.data_bytes, size = end - r.head->data_tail,
           before_wrap = MIN(size, r.data_bytes - start);
    g_byte_array_append(records, data + start, (guint)before_wrap);
    g_byte_array_append(records, data, (guint)(size - before_wrap));
    __atomic_store_n(&r.head->data_tail, end, __ATOMIC_RELEASE);
}

void tr_watch_drain(tr_watch *watch)
{
    g_autoptr(GByteArray) records = g_byte_array_new();
    for (size_t i = 0; i < watch->rings->len; i++)
        drain_ring(g_array_index(watch->rings, ring, i), records);
    tr_count_samples_add(watch->samples, records);
}

/* The events of all kinds of core are enabled together, and one of them runs at a time. */
bool tr_watch_read(const tr_watch *watch, double *count, GError **error)
{
    double enabled_ns = 0, running_ns = 0;
    *count = 0;
    for (size_t i = 0; i < watch->counters->len; i++) {
        struct {
            uint64_t count, enabled_ns, running_ns;
        } values;
        if (read(g_array_index(watch->counters, int, i), &values, sizeof values) != sizeof values)
            return tr_fail(error, TR_ERROR_USAGE, "the counter cannot be read");
        *count += (double)values.count;
        running_ns += (double)values.running_ns;
        enabled_ns = MAX(enabled_ns, (double)values.enabled_ns);
    }
    return running_ns >= 0.999 * enabled_ns ||
           tr_fail(error, TR_ERROR_USAGE,
                   "the counter ran for only %.1f%% of the time, since others use it too",
                   100 * running_ns / enabled_ns);
}

const tr_count_samples *tr_watch_samples(const tr_watch *watch, double *period)
{
    *period = watch->period;
    return watch->samples;
}
