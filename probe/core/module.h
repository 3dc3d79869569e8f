/* What the probe's core offers to its modules.
 *
 * The core follows the process through threads, fork, exec and exit, keeps one tree of call paths,
 * and writes the process's file. A module is a `probe_module`, and a line in modules/list.c.
 *
 * All of this runs in someone else's process. Unless it says otherwise, a function here takes no
 * lock, calls no malloc and keeps errno, so it may be used in a signal handler. */
#pragma once

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define PROBE_API __attribute__((visibility("default")))

/** Unlike the default model, this one never allocates on a thread's first access. */
#define PROBE_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

enum { PROBE_MAX_THREADS = 1024 };

/** A region is the program's own, and may hold others. A call is a wrapped function, and counts as
 *  a whole: nothing is recorded inside it. */
typedef enum { PROBE_REGION, PROBE_CALL } probe_kind;

/** One call path of one thread. Modules only read it. It fills a cache line. A path is open at most
 *  once at a time, so there is no stack beside the tree. */
typedef struct probe_path {
    _Alignas(64) struct probe_path *parent; /* may be the first thread's */
    struct probe_path *next;                /* in its bucket of the hash table */
    const char *_Atomic name;               /* NULL while it is being made */
    uint64_t start_ns;                      /* 0 unless it is open */
    uint64_t total_ns, calls, bytes;
    uint16_t thread, depth;
    uint8_t kind;
} probe_path;

/** Any callback may be NULL, and may change errno. What it calls is not recorded. */
typedef struct {
    const char *name; /* of its section of the file */

    /** Once, before `main` and before the second thread. After false the module hears no more. */
    bool (*start)(void);

    /** In a thread that is about to create another. The result goes to that one's `start_thread`.
     */
    uintptr_t (*create_thread)(void);
    /** In each new thread; and with 0, in the first one and in the thread of a forked child. */
    void (*start_thread)(uintptr_t from_creator);
    /** In a thread that ends before its process does. It still has its number. */
    void (*end_thread)(void);

    /** In the path's thread, while the path is the current one and has its `start_ns`. A module
     *  has both or neither, and they must keep errno. */
    void (*enter)(const probe_path *path);
    void (*leave)(const probe_path *path, uint64_t now_ns);

    /** Around a call that may block, and that the core's tree does not record. `frame` is an
     *  address in its wrapper's frame. They must keep errno, and the second may never come. */
    void (*begin_wait)(const char *constant_name, const void *frame);
    void (*end_wait)(const void *frame);

    /** In a forked child, before `start_thread`: forget what the parent has measured. The child has
     *  a new tree, with new ids, that holds only the regions which were open at the fork. */
    void (*forked)(void);

    /** Before `write`: at exit, _exit, exec or a fatal signal. Other threads are still running. */
    void (*stop)(void);
    /** A process leaves a file only if its tree has a path, or if this is true for a module. */
    bool (*has_data)(void);
    /** Writes the module's section with `probe_print`. This may be inside a signal handler. */
    void (*write)(void);
    /** For probe_append_names: prints the lines of its section that name what is new. */
    void (*write_names)(bool is_last);
    /** In the thread whose exec has failed. The file was withdrawn, and will be written again. */
    void (*resume)(void);
} probe_module;

/** Ends with NULL. */
extern const probe_module *const probe_modules[];

/* The process */

extern atomic_bool probe_active;

static inline bool probe_is_active(void)
{
    return atomic_load_explicit(&probe_active, memory_order_relaxed);
}

static inline uint64_t probe_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/** All the memory that a module may use: TREERING_PROBE_MIB of zeros, which cost nothing until they
 *  are touched. NULL if there is none. For `start`. */
void *probe_map_memory(size_t *size_bytes);

/** The rank and the size of MPI_COMM_WORLD. */
void probe_set_rank(int rank, int size);

/** TREERING_PROBE_DIR, made absolute; and the node's name. */
const char *probe_folder(void);
const char *probe_host(void);

/** Stops the probe and writes the file. False if there was nothing to stop. */
bool probe_finish(void);

/** From now on a crash, too, is an end at which the modules stop and write. For `start`. */
void probe_guard_crashes(void);

/* One real-time signal, for one module */

enum { PROBE_SIGNAL = 55 }; /* far from both ends of the range, where programs take theirs */

/** The handler runs with all signals blocked. For `start`. */
bool probe_take_signal(void (*handler)(int, siginfo_t *, void *));

/** For that handler: does what the program asked for, with a signal that the module did not cause.
 */
void probe_pass_signal(siginfo_t *info, void *context);

/** In this thread. Returns whether it was blocked before. */
bool probe_block_signal(bool blocks);

/* This thread */

/** From 0, the first thread's. A thread gets its number when it first needs one, and leaves it to
 *  the next when it ends. -1 if all are taken. */
int probe_thread_number(void);

/** The innermost region or call that this thread has open, or NULL. */
const probe_path *probe_current(void);

/** The path's id in the file, from 1. 0 for NULL. */
uint32_t probe_path_id(const probe_path *path);

typedef struct {
    double flops, traffic_bytes;
} probe_work;

/** What the program has declared for the path so far. */
probe_work probe_path_work(const probe_path *path);

/** The name is copied. */
void probe_begin_region(const char *name);

/** Also ends what is open inside it. NULL stands for the innermost region. */
void probe_end_region(const char *name);

/** Add to the innermost region. The second is false if there is none. */
void probe_add_bytes(uint64_t bytes);
bool probe_add_work(double flops, double traffic_bytes);

/** The name has to be a constant. False if the call is not recorded, as inside another. Only after
 * true is it to be ended, or dropped if it has turned out not to count. Use it in the wrapper
 * itself, whose frame it notes: a call that an exception or a longjmp has left ends when the thread
 * is next seen outside it. */
#define probe_begin_call(name) probe_begin_call_at(name, __builtin_frame_address(0))
bool probe_begin_call_at(const char *name, const void *frame);
void probe_end_call(uint64_t bytes);
void probe_drop_call(void);

/** The frame of the wrapper whose call is open, or NULL. */
const void *probe_call_frame(void);

/** Tell the modules' `begin_wait` and `end_wait`. The first is false if none listens. */
bool probe_begin_wait(const char *constant_name, const void *frame);
void probe_end_wait(const void *frame);

/** Between these, this thread's calls and regions are not recorded. They nest. */
void probe_mute(void);
void probe_unmute(void);

/* Files */

/** One thread writes at a time, with all signals blocked; `stop` and `write` run so. The first
 *  returns the signals that were blocked before, for the second. Both change errno. */
uint64_t probe_lock_files(void);
void probe_unlock_files(uint64_t signals);

/** Appends what the ids that are new since the last time stand for, in the format of the process's
 *  file. It needs the lock, changes errno, and returns the number of bytes. */
size_t probe_append_names(const char *path, bool is_last);

/* For `write` and `write_names` */

/** At most 8,000 bytes at a time. A section's lines start with a word other than `module` and
 *  `end`. */
__attribute__((format(printf, 1, 2))) void probe_print(const char *format, ...);

/** Ends the line with `text`, whose line breaks become blanks. */
void probe_print_last(const char *text);
