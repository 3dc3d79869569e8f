/* GLib abandons its table of interned strings each time it grows, which is no leak of ours. */

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the toolchain's names
void __lsan_disable(void);
void __lsan_enable(void);
const char *__real_g_intern_string(const char *text);
const char *__wrap_g_intern_string(const char *text);

const char *__wrap_g_intern_string(const char *text)
{
    __lsan_disable();
    const char *interned = __real_g_intern_string(text);
    __lsan_enable();
    return interned;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
