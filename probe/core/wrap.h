/* Stands in for a function of libc, which the loader finds after the probe.
 *
 * Java and Rust look for newer functions at run time, and would find a wrapper with nothing behind
 * it. So wrap such a function only under __GLIBC_PREREQ. */
#pragma once

#include "core/module.h"

typedef struct {
    const char *name;
    void *_Atomic function;
} probe_real;

/** Starts the definition of `wrap_NAME`, whose symbol is NAME. So it cannot clash with the macros
 *  and inline functions of libc's headers. */
#define PROBE_WRAPPER(type, name, parameters)                                                      \
    static probe_real real_##name __attribute__((used, section("probe_reals"))) = {#name};         \
    PROBE_API type wrap_##name parameters __asm__(#name);                                          \
    type wrap_##name parameters

/** The function that `wrap_NAME` stands in for. */
#define PROBE_REAL(name) ((__typeof__(&wrap_##name))probe_real_function(&real_##name))

/** The definition that comes after the probe's own, or NULL. */
void *probe_find_next(const char *name);

void *probe_find_real(probe_real *real);

static inline void *probe_real_function(probe_real *real)
{
    void *found = atomic_load_explicit(&real->function, memory_order_relaxed);
    return found ? found : probe_find_real(real);
}
