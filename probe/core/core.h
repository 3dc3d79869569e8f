/* What the files of the core share. Modules use module.h. */
#pragma once

#include <errno.h>

#include "core/module.h"

enum { PROBE_MAX_MODULES = 8 };

/** The modules that have started. Ends with NULL. */
extern const probe_module *probe_started[PROBE_MAX_MODULES + 1];

#define FOR_MODULES_WITH(module, callback)                                                         \
    for (const probe_module *const *module = probe_started; *module; module++)                     \
        if ((*module)->callback)

/** Calls each module that has the callback, with this thread muted. */
#define TELL_MODULES(callback, ...)                                                                \
    do {                                                                                           \
        int errno_before = errno;                                                                  \
        probe_mute();                                                                              \
        FOR_MODULES_WITH (module, callback)                                                        \
            (*module)->callback(__VA_ARGS__);                                                      \
        probe_unmute();                                                                            \
        errno = errno_before;                                                                      \
    } while (0)

/* process.c */

/** Starts the probe, unless that has been tried. */
void probe_start(void);

/** Whether this process is a rank of an MPI job that has more. */
bool probe_has_other_ranks(void);

/** Undoes a `probe_finish` that gave true. */
void probe_resume(void);

/** Leaves a file which says that `program` was not measured. The probe in that program, if it gets
 *  there, withdraws the file; so does a failed exec. Both are safe in a child of vfork. */
void probe_announce_exec(const char *program);
void probe_withdraw_exec(void);

/* thread.c */

typedef struct {
    probe_path *_Atomic current;
    const void *call_frame; /* of the wrapper whose call is open, or NULL */
    uint32_t unrecorded;    /* regions that are open inside it, and found no room */
    uint16_t number;
    uint16_t muted;
    bool has_number;
    bool has_started; /* as far as the modules know */
    bool is_helper;   /* a wrapped call created it, so its calls are that library's business */
} probe_thread;

extern PROBE_THREAD_LOCAL probe_thread probe_self;

bool probe_threads_prepare(void);

/** Makes this thread number 0, and the only one. */
void probe_threads_reset(void);

/** Tells the modules of the first thread. */
void probe_threads_start_first(void);

/* tree.c */

bool probe_tree_start(void);

/** From now on the modules' `enter` and `leave` are called. */
void probe_tree_tell_modules(void);

/** For a forked child: a new tree, with only this thread's open regions. */
bool probe_tree_restart(void);

void probe_tree_end_thread(void);
bool probe_tree_is_empty(void);
void probe_tree_write(uint64_t now_ns);

/** Prints the paths that it has not printed yet. Before the last time, only up to one that another
 *  thread is still making. */
void probe_tree_write_names(bool is_last);

/* file.c */

/** `probe_print` writes there until `probe_file_close`, which is false if anything was lost. */
bool probe_file_open(const char *path, bool appends);
bool probe_file_close(void);

/** The bytes written since the latest `probe_file_open`. */
size_t probe_file_written(void);

/** The next line, if one follows, is preceded by `module NAME`. */
void probe_file_section(const char *name);

/* signals.c */

void probe_guard_signals(void);

/* own_signal.c */

/** Stands in for sigaction, if a module has taken this signal. Otherwise it is false. */
bool probe_swap_action(int number, const struct sigaction *action, struct sigaction *old);
