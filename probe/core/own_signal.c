/* Keeps one signal for a module, without the program noticing.
 *
 * What the program sets as that signal's action is stored, is what it reads back, and is taken for
 * signals that the module did not cause. Blocking all signals does not block this one. */
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/core.h"
#include "core/wrap.h"

static bool is_taken;
static struct sigaction programs_action;

bool probe_take_signal(void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    is_taken = sigaction(PROBE_SIGNAL, &action, &programs_action) == 0;
    return is_taken;
}

bool probe_swap_action(int number, const struct sigaction *action, struct sigaction *old)
{
    if (number != PROBE_SIGNAL || !is_taken)
        return false;
    struct sigaction before = programs_action;
    if (action)
        programs_action = *action;
    if (old)
        *old = before;
    return true;
}

void probe_pass_signal(siginfo_t *info, void *context)
{
    struct sigaction action = programs_action;
    if (action.sa_handler == SIG_DFL) {
        is_taken = false;
        sigaction(PROBE_SIGNAL, &action, NULL);
        raise(PROBE_SIGNAL);
    } else if (action.sa_handler != SIG_IGN && (action.sa_flags & SA_SIGINFO)) {
        action.sa_sigaction(PROBE_SIGNAL, info, context);
    } else if (action.sa_handler != SIG_IGN) {
        action.sa_handler(PROBE_SIGNAL);
    }
}

bool probe_block_signal(bool blocks)
{
    uint64_t signal = (uint64_t)1 << (PROBE_SIGNAL - 1), before = 0;
    syscall(SYS_rt_sigprocmask, blocks ? SIG_BLOCK : SIG_UNBLOCK, &signal, &before, sizeof signal);
    return before & signal;
}

/* A program that blocks the neighbouring signals too has no plans for this one. */
static const sigset_t *without_signal(int how, const sigset_t *set, sigset_t *copy)
{
    if (!is_taken || !set || how == SIG_UNBLOCK || !sigismember(set, PROBE_SIGNAL - 1) ||
        !sigismember(set, PROBE_SIGNAL + 1))
        return set;
    *copy = *set;
    sigdelset(copy, PROBE_SIGNAL);
    return copy;
}

#define WRAP_MASK(name)                                                                            \
    PROBE_WRAPPER(int, name, (int how, const sigset_t *set, sigset_t *old))                        \
    {                                                                                              \
        sigset_t copy;                                                                             \
        return PROBE_REAL(name)(how, without_signal(how, set, &copy), old);                        \
    }

WRAP_MASK(sigprocmask)
WRAP_MASK(pthread_sigmask)
