/* The node that we are on: what it has, and pinning to its cores. */
#pragma once

#include "base/json_writer.h"
#include "data/assess/hardware.h"

typedef struct tr_machine tr_machine;

tr_machine *tr_machine_new(void);
void tr_machine_free(tr_machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_machine, tr_machine_free)

/** The members of a record's "machine". */
void tr_machine_describe(const tr_machine *machine, tr_json_writer *w);

/** The node, without its ceilings. Its usable cores and its memory are within a cgroup's limits. */
tr_hardware tr_machine_hardware(const tr_machine *machine);

/** The size of all caches of one level, from 0, that this process's cores are under; or NaN. */
double tr_machine_reachable_cache(const tr_machine *machine, size_t level);

/** Binds the calling thread to one of the usable cores, from 0. */
void tr_machine_pin_to(const tr_machine *machine, int index);

/** How many processors' worth of time this process's cgroups give it; INFINITY without a limit. */
double tr_machine_cpu_limit(const tr_machine *machine);

/** False in a build without hwloc, which knows no topology. */
bool tr_machine_has_hwloc(void);
