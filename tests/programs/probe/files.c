/* Writes and then reads 10,000 bytes in each way that libc offers, each in a region of its name. */
#define _GNU_SOURCE 1
#include <aio.h>
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <treering/probe.h>
#include <unistd.h>

enum { LINES = 2000, BYTES = 5 * LINES };
static char text[BYTES + 1];

#define TIMES(count) for (int i = 0; i < (count); i++)
#define WAY(name, mode, ...)                                                                       \
    {                                                                                              \
        tr_region_begin(name);                                                                     \
        FILE *f = fopen(*(mode) == 'w' ? name : "input", mode);                                    \
        __attribute__((unused)) int fd = fileno(f);                                                \
        __VA_ARGS__;                                                                               \
        fclose(f);                                                                                 \
        tr_region_end(name);                                                                       \
    }

static void await(int (*submit)(struct aiocb *), int fd)
{
    struct aiocb job = {.aio_fildes = fd, .aio_buf = text, .aio_nbytes = BYTES};
    submit(&job);
    aio_suspend((const struct aiocb *[]){&job}, 1, NULL);
    assert(aio_return(&job) == BYTES);
}

static void *write_half(void *f)
{
    TIMES(LINES / 2) fwrite(text, 1, 5, f);
    return NULL;
}

// clang-format off
static void writes(void)
{
    struct iovec halves[] = {{text, BYTES / 2}, {text + BYTES / 2, BYTES / 2}};
    pthread_t other;
    WAY("input", "w", fputs(text, f)) // NOLINT(bugprone-branch-clone)
    WAY("writev", "w", writev(fd, halves, 2))
    WAY("dprintf", "w", dprintf(fd, "%s", text))
    WAY("aio_write", "w", await(aio_write, fd))
    WAY("sendfile", "w", sendfile(fd, open("input", O_RDONLY), NULL, BYTES))
    WAY("fputs_unlocked", "w", fputs_unlocked(text, f))
    WAY("putc", "w", TIMES(BYTES) putc(text[i], f))
    WAY("putc_unlocked", "w", TIMES(BYTES) putc_unlocked(text[i], f))
    WAY("unbuffered", "w", setbuf(f, NULL); TIMES(BYTES) fputc(text[i], f))
    WAY("mixed writes", "w", TIMES(LINES) (fprintf(f, "%d", 1234), putc_unlocked('\n', f)))
    WAY("two threads", "w", pthread_create(&other, NULL, write_half, f); write_half(f); pthread_join(other, NULL))
}

static void reads(void)
{
    char line[8];
    int number = 0;
    WAY("readv", "r", readv(fd, &(struct iovec){text, BYTES}, 1))
    WAY("aio_read", "r", await(aio_read, fd))
    WAY("fread_unlocked", "r", fread_unlocked(text, 1, BYTES, f))
    WAY("fgets_unlocked", "r", while (fgets_unlocked(line, sizeof line, f)))
    WAY("getc", "r", TIMES(BYTES) assert(getc(f) == text[i]))
    WAY("getc_unlocked", "r", while (getc_unlocked(f) != EOF))
    WAY("fscanf", "r", while (fscanf(f, "%d", &number) == 1) assert(number == 1234)) // NOLINT(cert-err34-c)
    WAY("mixed reads", "r", TIMES(LINES) (ungetc(getc(f), f), getc_unlocked(f), fread(line, 1, 4, f)))
    WAY("rewind", "r", TIMES(BYTES / 2) getc(f); rewind(f); TIMES(BYTES / 2) getc(f))
}
// clang-format on

static void metadata(void)
{
    struct stat status;
    tr_region_begin("paths");
    umask(0);
    mkdir("folder", 0700);
    close(open("folder/a", O_CREAT | O_WRONLY, 0640));
    rename("folder/a", "folder/b");
    assert(stat("folder/b", &status) == 0 && (status.st_mode & 0777) == 0640);
    assert(open("folder/a", O_RDONLY) == -1);
    unlink("folder/b");
    rmdir("folder");
    tr_region_end("paths");
}

static void no_files(void)
{
    char *memory = NULL;
    size_t size = 0;
    mkfifo("pipe", 0600);
    tr_region_begin("no files");
    FILE *streams[] = {fopen("/dev/null", "w"), fopen("pipe", "r+"), fopen("/proc/self/comm", "w"),
                       open_memstream(&memory, &size)};
    TIMES(4)
    {
        fputs("name", streams[i]);
        fclose(streams[i]);
    }
    tr_region_end("no files");
}

int main(void)
{
    TIMES(LINES) memcpy(text + 5 * i, "1234\n", 6);
    writes();
    reads();
    metadata();
    no_files();
    return 0;
}
