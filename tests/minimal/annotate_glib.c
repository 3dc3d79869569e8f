/* Tells ThreadSanitizer about GLib's locks. They are futexes in a library that it has not
 * instrumented, so it would take what they protect for races. The linker's --wrap sends our calls
 * here. Code that starts to use another kind of lock, such as GCond, needs its wrappers. */
#include <glib.h>
#include <pthread.h>
#include <sanitizer/tsan_interface.h>

#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

WRAP(void, g_mutex_lock, GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(gboolean, g_once_init_enter, void *location)
{
    gboolean is_first = __real_g_once_init_enter(location);
    __tsan_acquire(location);
    return is_first;
}

WRAP(void, g_once_init_leave, void *location, gsize result)
{
    __tsan_release(location);
    __real_g_once_init_leave(location, result);
}

typedef struct {
    GOnce *once;
    GThreadFunc initialise;
    void *data;
} once_call;

/* g_once's fast path reads `status`, so the release has to come before GLib sets that. */
static void *initialise_and_release(void *data)
{
    const once_call *call = data;
    void *result = call->initialise(call->data);
    __tsan_release((void *)&call->once->status);
    return result;
}

WRAP(void *, g_once_impl, GOnce *once, GThreadFunc initialise, void *data)
{
    void *result =
        __real_g_once_impl(once, initialise_and_release, &(once_call){once, initialise, data});
    __tsan_acquire((void *)&once->status);
    return result;
}

/* Interned strings and quarks share one table, which GLib locks in a way that we cannot wrap. So a
 * lock that ThreadSanitizer knows goes around it. */
static pthread_mutex_t interning = PTHREAD_MUTEX_INITIALIZER;

WRAP(const char *, g_intern_string, const char *text)
{
    pthread_mutex_lock(&interning);
    const char *interned = __real_g_intern_string(text);
    pthread_mutex_unlock(&interning);
    return interned;
}

WRAP(GQuark, g_quark_from_static_string, const char *text)
{
    pthread_mutex_lock(&interning);
    GQuark quark = __real_g_quark_from_static_string(text);
    pthread_mutex_unlock(&interning);
    return quark;
}
