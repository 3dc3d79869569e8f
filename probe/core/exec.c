/* Keeps the data of a process that does not end through `exit`: _exit and exec. A child of vfork
 * gets here too, in its parent's memory; `probe_finish` knows that, and does nothing. */
#include <alloca.h>
#include <stdarg.h>
#include <unistd.h>

#include "core/core.h"
#include "core/wrap.h"

PROBE_WRAPPER(void, _exit, (int status))
{
    probe_finish();
    PROBE_REAL(_exit)(status);
}

PROBE_WRAPPER(void, _Exit, (int status))
{
    probe_finish();
    PROBE_REAL(_Exit)(status);
}

/* An exec returns only if it has failed. */
#define WRAP_EXEC(name, parameters, arguments, program)                                            \
    PROBE_WRAPPER(int, name, parameters)                                                           \
    {                                                                                              \
        bool has_finished = probe_finish();                                                        \
        probe_announce_exec(program);                                                              \
        int result = PROBE_REAL(name) arguments;                                                   \
        probe_withdraw_exec();                                                                     \
        if (has_finished)                                                                          \
            probe_resume();                                                                        \
        return result;                                                                             \
    }

typedef char *const *words;

// clang-format off
WRAP_EXEC(execve, (const char *path, words argv, words envp), (path, argv, envp), path)
WRAP_EXEC(execvpe, (const char *name, words argv, words envp), (name, argv, envp), name)
WRAP_EXEC(execv, (const char *path, words argv), (path, argv), path)
WRAP_EXEC(execvp, (const char *name, words argv), (name, argv), name)
WRAP_EXEC(fexecve, (int fd, words argv, words envp), (fd, argv, envp), argv ? argv[0] : NULL)
#if __GLIBC_PREREQ(2, 34)
WRAP_EXEC(execveat, (int fd, const char *path, words argv, words envp, int flags), (fd, path, argv, envp, flags), path)
#endif
// clang-format on

/* The execl family: `first` and the words of `list` up to NULL, and then perhaps an environment. */
static int exec_list(int (*exec)(const char *, words, words), const char *path, const char *first,
                     va_list list, bool has_environment)
{
    va_list copy;
    va_copy(copy, list);
    size_t count = 1;
    for (const char *word = first; word; word = va_arg(copy, const char *))
        count++;
    va_end(copy);
    char **argv = alloca(count * sizeof *argv);
    argv[0] = (char *)first;
    for (size_t i = 1; i < count; i++)
        argv[i] = va_arg(list, char *);
    return exec(path, argv, has_environment ? va_arg(list, words) : environ);
}

#define WRAP_EXEC_LIST(name, exec, has_environment)                                                \
    PROBE_WRAPPER(int, name, (const char *path, const char *first, ...))                           \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, first);                                                                     \
        int result = exec_list(exec, path, first, list, has_environment);                          \
        va_end(list);                                                                              \
        return result;                                                                             \
    }

WRAP_EXEC_LIST(execl, wrap_execve, false)
WRAP_EXEC_LIST(execle, wrap_execve, true)
WRAP_EXEC_LIST(execlp, wrap_execvpe, false)
