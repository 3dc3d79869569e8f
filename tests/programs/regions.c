/* Uses the region API and files in the way that its argument names. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <treering/probe.h>
#include <unistd.h>

static void nap(const char *name, unsigned milliseconds)
{
    tr_region_begin(name);
    usleep(1000 * milliseconds);
    tr_region_end(name);
}

static void nested(void)
{
    tr_region_begin("outer");
    for (int i = 0; i < 3; i++)
        nap("inner", 10);
    tr_region_end("outer");
    nap("inner", 0);
}

static void *work(void *unused)
{
    for (int i = 0; i < 20000; i++) {
        tr_region_begin("work");
        tr_region_end("work");
    }
    return unused;
}

static void threads(void)
{
    pthread_t others[4];
    tr_region_begin("parallel");
    for (int i = 0; i < 4; i++)
        pthread_create(&others[i], NULL, work, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(others[i], NULL);
    tr_region_end("parallel");
}

static void *share(void *count)
{
    nap("parallel", 240 / *(unsigned *)count);
    return NULL;
}

/* Sleep stands for work, and sets a least time for each region. */
static void amdahl(void)
{
    const char *given = getenv("OMP_NUM_THREADS");
    unsigned count = given ? (unsigned)strtoul(given, NULL, 10) : 1;
    pthread_t others[16];
    nap("serial", 120);
    for (unsigned i = 1; i < count; i++)
        pthread_create(&others[i], NULL, share, &count);
    share(&count);
    for (unsigned i = 1; i < count; i++)
        pthread_join(others[i], NULL);
}

static void unbalanced(void)
{
    tr_region_end("never begun");
    tr_region_begin("a");
    tr_region_begin("never ended");
    tr_region_end("a");
    tr_region_begin("open at exit");
}

static void flood(void)
{
    char name[32];
    tr_region_begin("all");
    for (int i = 0; i < 1000000; i++) {
        (void)snprintf(name, sizeof name, "region %d", i);
        tr_region_begin(name);
        tr_region_end(name);
    }
    tr_region_end("all");
}

static void deep(void)
{
    for (int i = 0; i < 5000; i++)
        tr_region_begin("down");
    for (int i = 0; i < 5000; i++)
        tr_region_end("down");
    nap("after", 0);
}

static void forks(void)
{
    nap("before", 0);
    if (fork() == 0)
        exit(0);
    wait(NULL);
}

static void files(void)
{
    char bytes[1000] = "";
    tr_region_begin("save");
    FILE *out = fopen("data", "w");
    (void)fwrite(bytes, 10, 100, out);
    (void)fprintf(out, "%5d", 1);
    (void)fclose(out);
    tr_region_end("save");
    tr_region_begin("load");
    int in = open("data", O_RDONLY);
    while (read(in, bytes, sizeof bytes) > 0)
        continue;
    ssize_t written = write(in, bytes, 1);
    printf("%zd %s\n", written, errno == EBADF ? "EBADF" : "?");
    close(in);
    tr_region_end("load");
    exit(0);
}

/* The file gets the number that a pipe had, and then a device does. */
static void reuses(void)
{
    char line[8];
    FILE *pipe = popen("echo", "r"); // NOLINT(cert-env33-c)
    (void)fgets(line, sizeof line, pipe);
    pclose(pipe);
    FILE *out = fopen("data", "w");
    (void)fwrite("abc", 1, 3, out);
    (void)pwritev(fileno(out), &(struct iovec){line, 4}, 1, 3);
    out = freopen("/dev/null", "w", out);
    (void)fwrite("abc", 1, 3, out);
    (void)fclose(out);
}

int main(int argc, char **argv)
{
#define CASE(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } CASES[] = {CASE(nested), CASE(threads), CASE(amdahl), CASE(unbalanced), CASE(flood),
                 CASE(deep),   CASE(forks),   CASE(files),  CASE(reuses)};
    for (size_t i = 0; argc > 1 && i < sizeof CASES / sizeof *CASES; i++)
        if (strcmp(argv[1], CASES[i].name) == 0)
            CASES[i].run();
    return 0;
}
