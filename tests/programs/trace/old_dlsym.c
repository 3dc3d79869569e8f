/* Preloaded after the probe, this makes dlsym(RTLD_NEXT) find OpenMP's oldest functions, as glibc
 * did before 2.36. */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

void *dlsym(void *handle, const char *name)
{
    void *oldest = NULL;
    if (handle == RTLD_NEXT && strncmp(name, "omp_", 4) == 0)
        oldest = dlvsym(RTLD_NEXT, name, "OMP_1.0");
    void *(*real)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    return oldest ? oldest : real(handle, name);
}
