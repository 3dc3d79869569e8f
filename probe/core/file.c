/* Writes the process's file, perhaps from a signal handler: so without stdio, and with system calls
 * that pass all wrappers. One thread writes at a time. */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/core.h"

enum { MAX_HEADING_BYTES = 64, MAX_PRINT_BYTES = 8001 };

static struct {
    int fd;
    bool has_failed;
    const char *section; /* whose heading is not written yet */
    size_t used, written;
    uint64_t room; /* within `ulimit -f`, past which a write would end the program */
    char buffer[1 << 16];
} file;

bool probe_file_open(const char *path, bool appends)
{
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | (appends ? O_APPEND : O_TRUNC);
    file.fd = (int)syscall(SYS_openat, AT_FDCWD, path, flags, 0666);
    file.has_failed = false;
    file.used = file.written = 0;
    if (file.fd < 0)
        return false;
    struct rlimit limit = {RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    uint64_t size = appends ? (uint64_t)syscall(SYS_lseek, file.fd, 0, SEEK_END) : 0;
    file.room = limit.rlim_cur > size ? limit.rlim_cur - size : 0;
    return true;
}

size_t probe_file_written(void)
{
    return file.written;
}

static void flush(void)
{
    file.written += file.used;
    file.has_failed |= file.written > file.room;
    for (size_t done = 0; done < file.used && !file.has_failed;) {
        long written = syscall(SYS_write, file.fd, file.buffer + done, file.used - done);
        if (written > 0)
            done += (size_t)written;
        else if (errno != EINTR)
            file.has_failed = true;
    }
    file.used = 0;
}

bool probe_file_close(void)
{
    flush();
    return syscall(SYS_close, file.fd) == 0 && !file.has_failed;
}

void probe_file_section(const char *name)
{
    file.section = name;
}

void probe_print(const char *format, ...)
{
    if (file.used + MAX_HEADING_BYTES + MAX_PRINT_BYTES > sizeof file.buffer)
        flush();
    if (file.section)
        file.used += (size_t)snprintf(file.buffer + file.used, MAX_HEADING_BYTES, "module %.50s\n",
                                      file.section);
    file.section = NULL;
    va_list list;
    va_start(list, format);
    int size = vsnprintf(file.buffer + file.used, MAX_PRINT_BYTES, format, list);
    va_end(list);
    if (size >= 0 && size < MAX_PRINT_BYTES)
        file.used += (size_t)size;
    else
        file.has_failed = true;
}

void probe_print_last(const char *text)
{
    for (; *text; text++) {
        if (file.used == sizeof file.buffer)
            flush();
        file.buffer[file.used++] = *text == '\n' || *text == '\r' ? ' ' : *text;
    }
    probe_print("\n");
}
