// What breaks samplers. argv[1] chooses one thing, which is followed by 0.05 s of work in `after`.
// The status is 0 if it all went as it does without a sampler.
#include <cerrno>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <dlfcn.h>
#include <fcntl.h>
#include <map>
#include <poll.h>
#include <stdexcept>
#include <string>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <ucontext.h>
#include <unistd.h>
#include <vector>

#include "work.h"

#define CHECK(condition) ((condition) ? (void)0 : exit(__LINE__ % 100 + 1))

static volatile sig_atomic_t received;
static sigjmp_buf escape;

NOINLINE void after()
{
    WORK(0.05);
}

// NOLINTNEXTLINE(misc-no-recursion): for a deep stack
NOINLINE int refine(int depth)
{
    std::vector<int> cells(100 + depth, depth);
    if (depth == 0)
        throw std::runtime_error("the finest level");
    return refine(depth - 1) + cells.back();
}

static void throw_and_load()
{
    for (int i = 0; i < 30; i++) {
        try {
            refine(20);
        } catch (const std::runtime_error &) {
        }
        void *library = dlopen("libz.so.1", RTLD_NOW);
        CHECK(library && dlclose(library) == 0);
    }
}

static void churn()
{
    for (int i = 0; i < 15; i++) {
        std::thread other(throw_and_load);
        pid_t child = fork();
        if (child == 0)
            _exit(0);
        throw_and_load();
        other.join();
        int status = 1;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
}

static void fork_often()
{
    for (int i = 0; i < 100; i++) {
        pid_t child = fork();
        if (child == 0)
            _exit(0);
        CHECK(waitpid(child, nullptr, 0) == child);
    }
}

static void short_sleeps()
{
    for (int i = 0; i < 300; i++) {
        WORK(0.0001);
        timespec span = {0, 1000};
        CHECK(nanosleep(&span, nullptr) == 0 && poll(nullptr, 0, 0) == 0);
    }
}

static void reset_signals()
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
}

static void block_signals()
{
    sigset_t all;
    sigfillset(&all);
    CHECK(sigprocmask(SIG_BLOCK, &all, nullptr) == 0);
    WORK(0.01);
    timespec none = {};
    CHECK(sigtimedwait(&all, nullptr, &none) == -1);
}

static void handle_signals()
{
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        CHECK(signal(number, [](int) { received = received + 1; }) == SIG_DFL);
    signal(SIGPROF, [](int) { received = -1000; });
    WORK(0.02);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        raise(number);
    CHECK(received == SIGRTMAX - SIGRTMIN + 1);
}

static void keep_errno_and_descriptors()
{
    int first = dup(0);
    CHECK(first < 10 && dup(0) == first + 1 && !dlerror());
    errno = EDOM;
    WORK(0.02);
    CHECK(errno == EDOM);
}

static void close_descriptors()
{
    for (int fd = 3; fd < 5000; fd++)
        close(fd);
}

static void fail_to_exec()
{
    CHECK(execl("/nonexistent", "nothing", nullptr) == -1);
}

static void jump_out_of_sleep()
{
    signal(SIGALRM, [](int) { siglongjmp(escape, 1); });
    sleep(0); // the first call studies the stack, which takes long enough under qemu to be hit
    itimerval soon = {{}, {0, 50000}};
    if (sigsetjmp(escape, 1) == 0 && setitimer(ITIMER_REAL, &soon, nullptr) == 0)
        sleep(100);
}

static void use_small_stacks()
{
    static char for_signals[8192], for_coroutine[16384];
    static ucontext_t caller, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = {for_coroutine, 0, sizeof for_coroutine};
    coroutine.uc_link = &caller;
    makecontext(
        &coroutine, [] { WORK(0.02); }, 0);
    CHECK(swapcontext(&caller, &coroutine) == 0);
    stack_t stack = {for_signals, 0, sizeof for_signals};
    sigaltstack(&stack, nullptr);
}

// NOLINTNEXTLINE(misc-no-recursion): for a deep stack
NOINLINE int recurse(int depth)
{
    static volatile int sum;
    if (depth == 0)
        WORK(0.02);
    return depth == 0 ? 0 : sum = sum + recurse(depth - 1);
}

int main(int, char **argv)
{
    std::map<std::string, void (*)()> things = {
        {"churn", churn},
        {"forks", fork_often},
        {"sleeps", short_sleeps},
        {"reset", reset_signals},
        {"block", block_signals},
        {"handle", handle_signals},
        {"errno", keep_errno_and_descriptors},
        {"close", close_descriptors},
        {"exec", fail_to_exec},
        {"longjmp", jump_out_of_sleep},
        {"stacks", use_small_stacks},
        {"recursion", [] { recurse(20000); }},
    };
    things.at(argv[1])();
    after();
    return 0;
}
