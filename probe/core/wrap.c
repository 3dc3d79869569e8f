#include "core/wrap.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

/* The linker marks both ends of the section. */
extern probe_real __start_probe_reals[] __attribute__((visibility("hidden")));
extern probe_real __stop_probe_reals[] __attribute__((visibility("hidden")));

static bool are_in_one_object(const void *a, const void *b)
{
    Dl_info of_a, of_b;
    return dladdr(a, &of_a) && dladdr(b, &of_b) && of_a.dli_fbase == of_b.dli_fbase;
}

/* Before glibc 2.36, dlsym gives the oldest version of a function. In GCC's runtime that takes the
 * locks of OpenMP 2.5, and blocks for ever on one that Fortran's omp_init_nest_lock has made. */
void *probe_find_next(const char *name)
{
    void *found = dlsym(RTLD_NEXT, name);
    if (!found || strncmp(name, "omp_", 4) != 0)
        return found;
    void *current = dlvsym(RTLD_NEXT, name, "OMP_3.0");
    dlerror();
    return current && current != found && are_in_one_object(found, current) ? current : found;
}

void *probe_find_real(probe_real *real)
{
    int saved = errno;
    void *found = probe_find_next(real->name);
    if (!found)
        dlerror(); /* which is not the program's error */
    real->function = found;
    errno = saved;
    return found;
}

/* All are looked up at once, because dlsym is unsafe later: in a signal handler, after vfork, and
 * while the program is printing the text from dlerror, which dlsym frees. Only a call from an
 * earlier library's constructor has to look its function up itself. */
__attribute__((constructor(101))) static void find_all(void)
{
    for (probe_real *real = __start_probe_reals; real < __stop_probe_reals; real++)
        probe_real_function(real);
}

/* A program that was built with AddressSanitizer refuses to start behind another library. It has
 * nothing to fear from this one, whose wrappers all go on to the sanitizer's. */
PROBE_API const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
