/* Named regions for `treering run --probe`. There is nothing to link: without the probe, a call
 * tests one pointer. (With glibc before 2.34, add -ldl.)
 *
 * Regions nest, and any thread may use them. A name is copied, so it may be a temporary. */
#ifndef TREERING_PROBE_H
#define TREERING_PROBE_H

#include <dlfcn.h>
#include <string.h>

static void (*tr_region_hooks_[2])(const char *name);
static void (*tr_region_count_hook_)(double flops, double bytes);

__attribute__((constructor(101))) static void tr_region_find_hooks_(void)
{
    void *hooks[] = {dlsym((void *)0, "treering_probe_begin"),
                     dlsym((void *)0, "treering_probe_end"),
                     dlsym((void *)0, "treering_probe_work")};
    memcpy(tr_region_hooks_, hooks, sizeof tr_region_hooks_);
    memcpy(&tr_region_count_hook_, &hooks[2], sizeof tr_region_count_hook_);
}

static inline void tr_region_begin(const char *name)
{
    if (tr_region_hooks_[0])
        tr_region_hooks_[0](name);
}

/** Ends the innermost region of this name, and any that are still open inside it. */
static inline void tr_region_end(const char *name)
{
    if (tr_region_hooks_[1])
        tr_region_hooks_[1](name);
}

/** Adds to the floating-point operations of the innermost region, and to the bytes that it moves to
 *  and from memory; 0 bytes if they are not known. The counts of all threads and ranks are added.
 */
static inline void tr_region_count(double flops, double bytes)
{
    if (tr_region_count_hook_)
        tr_region_count_hook_(flops, bytes);
}

#ifdef __cplusplus
/** A region that ends with its scope. The name has to last that long. */
class tr_region
{
  public:
    explicit tr_region(const char *name) : name_(name)
    {
        tr_region_begin(name);
    }
    ~tr_region()
    {
        tr_region_end(name_);
    }
    tr_region(const tr_region &) = delete;
    tr_region &operator=(const tr_region &) = delete;

  private:
    const char *name_;
};
#endif

#endif
