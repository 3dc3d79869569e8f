#include "core/module.h"
#include "hooks.h"

bool treering_probe_enter(const char *name)
{
    return probe_begin_call(name);
}

void treering_probe_leave(bool has_entered, uint64_t bytes)
{
    if (has_entered)
        probe_end_call(bytes);
}

void treering_probe_set_rank(int rank, int size)
{
    probe_set_rank(rank, size);
}
