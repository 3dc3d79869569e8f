/* Both clocks run on the thread's CPU time, so neither fires while it sleeps. perf_event_open's
 * task clock keeps any period. Where that call is forbidden, a timer takes its place, which fires
 * only on the kernel's tick.
 *
 * The task clock stays silent in system calls, whose time would go to some later sample. So the
 * timer also runs beside it, and fires when a few of its signals have not come. */
#include "modules/sample/events.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "modules/sample/memory.h"

/* Real-time signals queue while they are blocked, and a full queue ends the process. So the clock
 * gets credit for a few signals, which the handler renews. */
enum { CREDIT = 32, SILENT_PERIODS = 2, MAX_FIRST_FD = 2048 };

static const uint64_t COUNTERS[SAMPLE_COUNTERS] = {
    PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CACHE_MISSES};

static struct {
    uint64_t period_ns;
    int first_fd; /* far above the program's, whose numbers so stay the same */
    bool has_gentle_timer;
    atomic_bool allows_perf, has_used_timer, lacks_counters, has_counted;
} process;

/* Older kernels send a timer's signal in the middle of a system call, which may cut a long transfer
 * short. There the timer runs only if there is no other clock. */
static bool has_gentle_timer(void)
{
    struct utsname system;
    return uname(&system) == 0 &&
           strverscmp(system.release, strcmp(system.machine, "x86_64") == 0 ? "5.10" : "5.17") >= 0;
}

void sample_events_prepare(uint64_t period_ns, bool allows_perf)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    process.first_fd = files.rlim_cur / 2 < MAX_FIRST_FD ? (int)(files.rlim_cur / 2) : MAX_FIRST_FD;
    process.period_ns = period_ns;
    process.has_gentle_timer = has_gentle_timer();
    process.allows_perf = allows_perf;
    process.lacks_counters = !allows_perf;
}

static sample_event open_event(struct perf_event_attr attributes, int leader)
{
    attributes.size = sizeof attributes;
    attributes.exclude_kernel = attributes.exclude_hv = true;
    sample_event event = {0};
    int low = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
    if (low < 0)
        return event;
    int high = ioctl(low, PERF_EVENT_IOC_ID, &event.id) == 0
                   ? fcntl(low, F_DUPFD_CLOEXEC, process.first_fd)
                   : -1;
    syscall(SYS_close, low);
    event.fd = high > 0 ? high : 0;
    return event;
}

static bool is_ours(sample_event event)
{
    uint64_t id = 0;
    return event.fd > 0 && ioctl(event.fd, PERF_EVENT_IOC_ID, &id) == 0 && id == event.id;
}

static void close_event(sample_event *event)
{
    if (is_ours(*event))
        syscall(SYS_close, event->fd);
    event->fd = 0;
}

/* A period between these percentages of the given one, so as not to keep step with a loop. */
static uint64_t random_period(unsigned least, unsigned most)
{
    uint64_t percent = least + sample_hash(probe_now_ns(), 16) % (most - least + 1);
    return process.period_ns * percent / 100;
}

static void stop_task_clock(sample_events *events)
{
    if (is_ours(events->clock)) /* a child may hold a copy, so closing is not enough */
        ioctl(events->clock.fd, PERF_EVENT_IOC_DISABLE, 0);
    if (events->mapping)
        munmap(events->mapping, 1);
    events->mapping = NULL;
    close_event(&events->clock);
}

/* The first period may be short, so that short threads get their share of samples. */
static bool start_task_clock(sample_events *events)
{
    events->clock = open_event((struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                                        .config = PERF_COUNT_SW_TASK_CLOCK,
                                                        .sample_period = random_period(5, 100),
                                                        .disabled = true},
                               -1);
    int fd = events->clock.fd;
    if (fd == 0 && (errno == EACCES || errno == EPERM || errno == ENOSYS || errno == ENOENT))
        process.allows_perf = false;
    struct f_owner_ex owner = {F_OWNER_TID, (pid_t)syscall(SYS_gettid)};
    events->until_renewal = 1;
    void *mapping = fd > 0 ? mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0) : MAP_FAILED;
    events->mapping = mapping == MAP_FAILED ? NULL : mapping;
    if (events->mapping && fcntl(fd, F_SETOWN_EX, &owner) == 0 &&
        fcntl(fd, F_SETSIG, PROBE_SIGNAL) == 0 && fcntl(fd, F_SETFL, O_ASYNC) == 0 &&
        ioctl(fd, PERF_EVENT_IOC_REFRESH, CREDIT) == 0)
        return true;
    stop_task_clock(events);
    return false;
}

static struct timespec timespec_of(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
}

/* By system calls, since libc's functions need librt and malloc before glibc 2.34. */
static bool create_timer(sample_events *events)
{
    struct sigevent delivery = {.sigev_notify = SIGEV_THREAD_ID,
                                .sigev_signo = PROBE_SIGNAL,
                                .sigev_value.sival_ptr = &process};
    delivery._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    return syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &delivery, &events->timer) == 0;
}

static bool set_timer(const sample_events *events, uint64_t first_ns)
{
    struct itimerspec times = {timespec_of(process.period_ns), timespec_of(first_ns)};
    return events->has_timer && syscall(SYS_timer_settime, events->timer, 0, &times, NULL) == 0;
}

static void postpone_timer(const sample_events *events)
{
    if (process.has_gentle_timer)
        set_timer(events, SILENT_PERIODS * process.period_ns);
}

static void close_counters(sample_events *events)
{
    for (int i = SAMPLE_COUNTERS; i-- > 0;)
        close_event(&events->counters[i]);
}

static void start_counters(sample_events *events)
{
    for (int i = 0; i < SAMPLE_COUNTERS && !process.lacks_counters; i++) {
        struct perf_event_attr attributes = {.type = PERF_TYPE_HARDWARE,
                                             .config = COUNTERS[i],
                                             .read_format = PERF_FORMAT_GROUP |
                                                            PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                            PERF_FORMAT_TOTAL_TIME_RUNNING};
        events->counters[i] = open_event(attributes, i == 0 ? -1 : events->counters[0].fd);
        events->counted[i] = 0;
        if (events->counters[i].fd == 0)
            process.lacks_counters = true;
    }
    if (process.lacks_counters)
        close_counters(events);
}

static bool start_clock(sample_events *events)
{
    if (process.allows_perf && start_task_clock(events)) {
        postpone_timer(events);
        return true;
    }
    process.has_used_timer = true;
    return set_timer(events, random_period(5, 100));
}

bool sample_events_start(sample_events *events)
{
    start_counters(events);
    events->has_timer = create_timer(events);
    return start_clock(events);
}

void sample_events_stop(sample_events *events)
{
    stop_task_clock(events);
    if (events->has_timer)
        syscall(SYS_timer_delete, events->timer);
    events->has_timer = false;
    close_counters(events);
}

/* A child inherits neither the timer nor the mapping. */
void sample_events_disown(sample_events *events)
{
    close_event(&events->clock);
    close_counters(events);
}

static void renew_credit(sample_events *events)
{
    uint64_t period_ns = random_period(90, 110);
    events->until_renewal = CREDIT;
    if (is_ours(events->clock)) {
        ioctl(events->clock.fd, PERF_EVENT_IOC_PERIOD, &period_ns);
        ioctl(events->clock.fd, PERF_EVENT_IOC_REFRESH, CREDIT);
    } else {
        stop_task_clock(events);
        start_clock(events);
    }
}

bool sample_events_accept(sample_events *events, const siginfo_t *info)
{
    if (info->si_code == SI_TIMER)
        return info->si_value.sival_ptr == &process;
    if ((info->si_code != POLL_IN && info->si_code != POLL_HUP) || info->si_fd < process.first_fd)
        return false;
    if (!events || info->si_fd != events->clock.fd)
        return true;
    postpone_timer(events);
    if (--events->until_renewal == 0)
        renew_credit(events);
    return true;
}

/* The kernel lets groups take turns if the processor has too few counters, so the counts are scaled
 * to the whole time. */
void sample_events_count(sample_events *events, uint64_t sums[SAMPLE_COUNTERS])
{
    struct {
        uint64_t count, enabled_ns, running_ns, values[SAMPLE_COUNTERS];
    } group;
    if (events->counters[0].fd == 0)
        return;
    if (!is_ours(events->counters[0]) ||
        syscall(SYS_read, events->counters[0].fd, &group, sizeof group) != sizeof group) {
        process.lacks_counters = true;
        close_counters(events);
        return;
    }
    for (int i = 0; i < SAMPLE_COUNTERS && group.running_ns > 0; i++) {
        double scale = (double)group.enabled_ns / (double)group.running_ns;
        uint64_t total = (uint64_t)((double)group.values[i] * scale);
        if (total > events->counted[i]) {
            sums[i] += total - events->counted[i];
            events->counted[i] = total;
            process.has_counted = true;
        }
    }
}

void sample_events_write(void)
{
    probe_print("clock %" PRIu64 " %d %s\n", process.period_ns,
                process.has_counted && !process.lacks_counters,
                process.has_used_timer ? "timer" : "perf");
}
