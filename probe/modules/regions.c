/* The program's own regions: the functions that treering/probe.h and probe.f90 look up.
 * This is the smallest module, and the one to copy for a new one. */
#include <inttypes.h>

#include "core/module.h"

static atomic_uint_least64_t strays; /* counts of work outside all regions */

PROBE_API void treering_probe_begin(const char *name);
void treering_probe_begin(const char *name)
{
    probe_begin_region(name ? name : "(null)");
}

PROBE_API void treering_probe_end(const char *name);
void treering_probe_end(const char *name)
{
    probe_end_region(name);
}

PROBE_API void treering_probe_work(double flops, double bytes);
void treering_probe_work(double flops, double bytes)
{
    if (probe_is_active() && !probe_add_work(flops, bytes))
        strays++;
}

static void forget_strays(void)
{
    strays = 0;
}

static void write_strays(void)
{
    if (strays > 0)
        probe_print("strays %" PRIu64 "\n", (uint64_t)strays);
}

const probe_module probe_regions = {
    .name = "regions", .forked = forget_strays, .write = write_strays};
