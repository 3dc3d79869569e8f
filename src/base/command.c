/* A program's input, output and errors are files in memory, so no full pipe can block it. */
#include "base/command.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3 };

static void unblock_signals(void *unused G_GNUC_UNUSED)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static GBytes *contents(int fd, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, false, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

static char *as_text(GBytes *bytes)
{
    size_t size = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return g_strstrip(g_strndup(data ? data : "", size));
}

static GBytes *call_with(tr_command command, const int *fds, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    for (const char *const *pair = command.variables; pair && *pair; pair += 2)
        environment = g_environ_setenv(environment, pair[0], pair[1], true);
    GPid pid = 0;
    int status = 0;
    if (!g_spawn_async_with_fds(NULL, (char **)command.argv, environment,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, unblock_signals,
                                NULL, &pid, fds[0], fds[1], fds[2], error))
        return NULL;
    if (TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid && status == 0)
        return contents(fds[1], error);
    g_autoptr(GBytes) complaint = contents(fds[2], NULL);
    g_autofree char *text = as_text(complaint);
    g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "%s failed: %s", command.argv[0],
                g_strdelimit(text, "\r\n", ' '));
    return NULL;
}

GBytes *tr_call(tr_command command, GError **error)
{
    int fds[STREAMS];
    bool ok = true;
    for (int i = 0; i < STREAMS; i++) {
        fds[i] = memfd_create("treering", MFD_CLOEXEC);
        ok &= fds[i] >= 0;
    }
    for (size_t done = 0; ok && done < command.input.size;) {
        ssize_t written =
            pwrite(fds[0], command.input.at + done, command.input.size - done, (off_t)done);
        ok = written > 0;
        done += (size_t)written;
    }
    if (!ok)
        g_set_error(error, TR_ERROR, TR_ERROR_OUTPUT, "cannot start %s: %s", command.argv[0],
                    g_strerror(errno));
    GBytes *output = ok ? call_with(command, fds, error) : NULL;
    for (int i = 0; i < STREAMS; i++)
        if (fds[i] >= 0)
            close(fds[i]);
    return output;
}

char *tr_call_for_text(tr_command command, GError **error)
{
    g_autoptr(GBytes) output = tr_call(command, error);
    return output ? as_text(output) : NULL;
}
