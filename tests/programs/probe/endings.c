/* Ends, forks or leaves a call in the way that its argument names, after a region "before". */
#define _GNU_SOURCE 1
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <treering/probe.h>
#include <unistd.h>

static char *self;

static void region(const char *name)
{
    tr_region_begin(name);
    tr_region_end(name);
}

static void after(void)
{
    region("after");
}

static void underscore_exit(void)
{
    _exit(3);
}

static void quick(void)
{
    quick_exit(3);
}

static void execs(void)
{
    execlp("no-such-program", "no-such-program", NULL);
    assert(errno == ENOENT);
    region("between");
    execle(self, self, "after", NULL, environ);
}

static void vforks(void)
{
    if (vfork() == 0) // NOLINT(clang-analyzer-security.insecureAPI.vfork)
        _exit(0);
    wait(NULL);
    after();
}

/* The three children are alive together until all have written. */
static void forks_workers(void)
{
    int gate[2], done[2];
    char byte = 0;
    assert(pipe(gate) == 0 && pipe(done) == 0);
    tr_region_begin("pool");
    for (int i = 0; i < 3; i++) {
        if (fork() != 0)
            continue;
        close(gate[1]);
        tr_region_begin("work");
        write(open("data", O_WRONLY | O_CREAT, 0600), "12345", 5);
        usleep(30 * 1000);
        tr_region_end("work");
        write(done[1], &byte, 1);
        read(gate[0], &byte, 1);
        _exit(0);
    }
    for (int i = 0; i < 3; i++)
        read(done[0], &byte, 1);
    close(gate[1]);
    while (wait(NULL) > 0)
        continue;
    tr_region_end("pool");
}

static void terminated(void)
{
    struct sigaction seen;
    assert(sigaction(SIGTERM, NULL, &seen) == 0 && seen.sa_handler == SIG_DFL);
    assert(signal(SIGTERM, SIG_IGN) == SIG_DFL);
    raise(SIGTERM);
    signal(SIGTERM, SIG_DFL);
    sigqueue(getpid(), SIGTERM, (union sigval){0});
    pause();
}

static void clean_up_and_end(int number)
{
    after();
    raise(number);
}

static void handles_once(void)
{
    sigaction(SIGTERM,
              &(struct sigaction){.sa_handler = clean_up_and_end, .sa_flags = SA_RESETHAND}, NULL);
    raise(SIGTERM);
}

static void *exit_too(void *barrier)
{
    pthread_barrier_wait(barrier);
    _exit(3);
}

static void threads_exit_at_once(void)
{
    pthread_barrier_t barrier;
    pthread_t other;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&other, NULL, exit_too, &barrier);
    exit_too(&barrier);
}

static sigjmp_buf outside;

static void jump_out(int number)
{
    siglongjmp(outside, number);
}

/* Writing past the limit on a file's size raises a signal inside the call. */
static void jumps_out_of_a_call(void)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, jump_out);
    int fd = open("data", O_WRONLY | O_CREAT, 0600);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, usual.rlim_max});
    if (sigsetjmp(outside, 1) == 0)
        write(fd, "x", 1);
    setrlimit(RLIMIT_FSIZE, &usual);
    after();
}

/* The text that dlerror gave lasts only until the next dlsym. */
static void prints_dlerror(void)
{
    assert(!dlerror() && !dlopen("no-such-library.so", RTLD_NOW));
    const char *text = dlerror();
    fputs_unlocked("", stdout);
    assert(strstr(text, "no-such-library.so") == text);
}

int main(int argc, char **argv)
{
    // clang-format off
#define CASE(name) {#name, name}
    // clang-format on
    static const struct {
        const char *name;
        void (*run)(void);
    } CASES[] = {CASE(after),
                 CASE(underscore_exit),
                 CASE(quick),
                 CASE(execs),
                 CASE(vforks),
                 CASE(forks_workers),
                 CASE(terminated),
                 CASE(threads_exit_at_once),
                 CASE(jumps_out_of_a_call),
                 CASE(handles_once),
                 CASE(prints_dlerror)};
    self = argv[0];
    if (strcmp(argv[argc - 1], "after") != 0)
        region("before");
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        if (strcmp(argv[argc - 1], CASES[i].name) == 0)
            CASES[i].run();
    return 0;
}
