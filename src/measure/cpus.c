#include "measure/cpus.h"

#include <stdio.h>
#include <stdlib.h>

/* The number that a file on the processor's topology starts with. */
static int read_topology(int cpu, const char *name, int fallback)
{
    char path[128], text[32];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/%s", cpu, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return fallback;
    int number = fgets(text, sizeof text, file) ? (int)strtol(text, NULL, 10) : fallback;
    (void)fclose(file);
    return number;
}

static int by_place(const void *left, const void *right)
{
    const tr_cpu *a = left, *b = right;
    if (a->package != b->package)
        return a->package - b->package;
    return a->core != b->core ? a->core - b->core : a->number - b->number;
}

void tr_cpus_allowed(tr_cpus *cpus)
{
    cpu_set_t mask;
    cpus->count = 0;
    if (sched_getaffinity(0, sizeof mask, &mask) != 0)
        return;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &mask))
            cpus->items[cpus->count++] =
                (tr_cpu){cpu, read_topology(cpu, "thread_siblings_list", cpu),
                         read_topology(cpu, "physical_package_id", 0)};
    qsort(cpus->items, (size_t)cpus->count, sizeof *cpus->items, by_place);
}

/* Its index among the hardware threads of its core. */
static int sibling_index(const tr_cpus *cpus, int i)
{
    int first = i;
    while (first > 0 && cpus->items[first - 1].core == cpus->items[i].core)
        first--;
    return i - first;
}

bool tr_cpus_narrow(tr_cpus *cpus, int index, int ranks, int threads)
{
    long needed = (long)ranks * threads;
    if (threads < 1 || index < 0 || index >= ranks || needed > cpus->count)
        return false;
    /* Every core's first hardware thread is used, and then as few further ones as have to be. */
    bool is_used[CPU_SETSIZE] = {0};
    int used = 0;
    for (int level = 0; used < needed; level++)
        for (int i = 0; i < cpus->count && (level == 0 || used < needed); i++)
            if (sibling_index(cpus, i) == level) {
                is_used[i] = true;
                used++;
            }
    int skipped = 0, kept = 0, first = index * used / ranks;
    for (int i = 0; i < cpus->count && kept < threads; i++)
        if (is_used[i] && skipped++ >= first)
            cpus->items[kept++] = cpus->items[i];
    cpus->count = kept;
    return true;
}

cpu_set_t tr_cpus_mask(const tr_cpus *cpus)
{
    cpu_set_t mask;
    CPU_ZERO(&mask);
    for (int i = 0; i < cpus->count; i++)
        CPU_SET(cpus->items[i].number, &mask);
    return mask;
}
