/* GLib abandons its table of interned strings when it grows, which would be reported as a leak. So
 * the fuzzers intern in a table of their own. */
#include <glib.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name
const char *__wrap_g_intern_string(const char *text);

const char *__wrap_g_intern_string(const char *text)
{
    static GMutex lock;
    static GStringChunk *texts;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    texts = texts ? texts : g_string_chunk_new(1 << 16);
    return text ? g_string_chunk_insert_const(texts, text) : NULL;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
