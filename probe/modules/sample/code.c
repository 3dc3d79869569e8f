#include "modules/sample/code.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/wrap.h"
#include "modules/sample/memory.h"
#include "modules/sample/sampler.h"

enum { BUCKET_BITS = 14, STACK_BYTES = 128 << 10 };
static const uint64_t PATIENCE_NS = 20000000, SCAN_PAUSE_NS = 100000000;

static sample_code *_Atomic buckets[1 << BUCKET_BITS];
static sample_cfi_function *_Atomic find_rule;
static atomic_uint unloading, unload_count;

/* One thread at a time studies new addresses. Nobody waits long for it, since the program may have
 * stopped that thread. It works on a stack of its own, since a signal may arrive on a small one. */
static PROBE_THREAD_LOCAL char this_thread;
static struct {
    char *_Atomic owner; /* one word, so that a signal handler can tell whether it is its thread */
    ucontext_t caller, worker;
    uintptr_t address;
    sample_code *result;
    bool is_out_of_memory;
    uint64_t next_scan_ns;
    _Alignas(16) char stack[STACK_BYTES];
} study;

static bool lock(void)
{
    uint64_t limit_ns = probe_now_ns() + PATIENCE_NS;
    for (char *owner = NULL; !atomic_compare_exchange_strong(&study.owner, &owner, &this_thread);
         owner = NULL) {
        if (owner == &this_thread || probe_now_ns() > limit_ns)
            return false;
        syscall(SYS_sched_yield);
    }
    return true;
}

static void unlock(void)
{
    if (study.owner == &this_thread)
        study.owner = NULL;
}

static void lock_for_fork(void)
{
    lock();
}

/* If another thread was inside libunwind at the fork, the child must stay out of it. */
static void unlock_in_child(void)
{
    if (study.owner != &this_thread)
        find_rule = NULL;
    unloading = 0;
    unlock();
}

bool sample_code_start(void)
{
    Dl_info self;
    char path[PATH_MAX];
    if (!dladdr(&study, &self))
        return false;
    const char *name = strrchr(self.dli_fname, '/');
    int folder_size = name ? (int)(name + 1 - self.dli_fname) : 0;
    snprintf(path, sizeof path, "%.*s%s", folder_size, self.dli_fname, SAMPLE_CFI_LIBRARY);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    __typeof__(&treering_unwind_start) start =
        library ? dlsym(library, "treering_unwind_start") : NULL;
    dlerror(); /* or the program would take it for its own */
    find_rule = start ? start() : NULL;
    return find_rule && pthread_atfork(lock_for_fork, unlock, unlock_in_child) == 0;
}

static inline sample_code *look_up(uintptr_t address)
{
    sample_code *code = buckets[sample_hash(address, BUCKET_BITS)];
    while (code && (code->address != address || code->image->is_unloaded))
        code = code->next;
    return code;
}

/* A wrong rule yields addresses that are no code, again and again. They get few scans. */
static sample_image *find_image(uintptr_t address)
{
    sample_image *image = sample_image_at(address);
    if (image || probe_now_ns() < study.next_scan_ns || !sample_is_readable(address))
        return image;
    sample_images_scan();
    image = sample_image_at(address);
    if (!image)
        study.next_scan_ns = probe_now_ns() + SCAN_PAUSE_NS;
    return image;
}

static void describe_call(sample_code *code)
{
    uintptr_t after = code->address + 1;
    code->ends_call = sample_are_readable(after - SAMPLE_LONGEST_CALL, SAMPLE_LONGEST_CALL) &&
                      sample_follows_call((const uint8_t *)after, &code->callee);
    if (code->callee == 0 || code->callee < code->image->start ||
        code->callee + 8 > code->image->end || !sample_are_readable(code->callee, 8) ||
        sample_is_stub((const uint8_t *)code->callee))
        code->callee = 0;
}

static void study_address(void)
{
    uintptr_t address = study.address;
    sample_image *image = find_image(address);
    sample_code *code = image ? sample_allocate(&sample_code_arena, sizeof *code) : NULL;
    study.result = code;
    study.is_out_of_memory = image && !code;
    if (!code)
        return;
    sample_image_open(image);
    sample_code *_Atomic *bucket = &buckets[sample_hash(address, BUCKET_BITS)];
    *code = (sample_code){*bucket, address, image,
                          .is_probe = image == sample_image_at((uintptr_t)study_address)};
    sample_cfi_query query = {address, image->start, image->end, image->unwind_index,
                              sample_is_readable};
    find_rule(&query, &code->rule);
    /* The loader's entry point, from which constructors are called, has no rule. */
    if (code->rule.kind == SAMPLE_NO_RULE && image->header && image->header == getauxval(AT_BASE))
        code->rule.kind = SAMPLE_OUTERMOST;
    describe_call(code);
    *bucket = code;
}

static __attribute__((noinline)) void study_on_own_stack(void)
{
    getcontext(&study.worker);
    study.worker.uc_stack = (stack_t){.ss_sp = study.stack, .ss_size = sizeof study.stack};
    study.worker.uc_link = &study.caller;
    sigfillset(&study.worker.uc_sigmask);
    makecontext(&study.worker, study_address, 0);
    swapcontext(&study.caller, &study.worker);
}

const sample_code *sample_code_at(uintptr_t address, bool is_guess, bool *is_unknown)
{
    sample_code *code = look_up(address);
    if (code)
        return code;
    if (!find_rule || !lock()) {
        *is_unknown = true;
        return NULL;
    }
    code = look_up(address);
    if (!code && is_guess && unloading > 0) {
        *is_unknown = true;
    } else if (!code) {
        study.address = address;
        study_on_own_stack();
        code = study.result;
        *is_unknown |= study.is_out_of_memory;
    }
    unlock();
    return code;
}

unsigned sample_unload_count(void)
{
    return unload_count;
}

/* No guess is followed up while a library may vanish. dlopen needs no wrapper, and must have none:
 * it searches the run path of whoever calls it. */
PROBE_WRAPPER(int, dlclose, (void *library))
{
    __auto_type real = PROBE_REAL(dlclose);
    unloading++;
    if (study.owner && lock())
        unlock();
    int result = real(library), saved = errno;
    sample_images_forget_unloaded();
    unload_count++;
    unloading--;
    errno = saved;
    return result;
}
