#include "data/assess/hardware.h"

#include <math.h>
#include <string.h>

#define AT(member) offsetof(tr_hardware, member)

const tr_member TR_HARDWARE_NUMBERS[] = {
    {"packages", AT(packages)},
    {"numa_nodes", AT(numa_nodes)},
    {"cores", AT(cores)},
    {"hardware_threads", AT(hardware_threads)},
    {"usable_cores", AT(usable_cores)},
    {"memory_bytes", AT(memory_bytes)},
    {"l1_bytes", AT(cache_bytes[0])},
    {"l2_bytes", AT(cache_bytes[1])},
    {"l3_bytes", AT(cache_bytes[2])},
    {"all_caches_bytes", AT(all_caches_bytes)},
    {"busy", AT(busy)},
    {0},
};

tr_hardware tr_hardware_unknown(void)
{
    tr_hardware h = {0};
    for (const tr_member *m = TR_HARDWARE_NUMBERS; m->key; m++)
        G_STRUCT_MEMBER(double, &h, m->offset) = NAN;
    return h;
}

const tr_ceiling *tr_hardware_find(const tr_hardware *h, const char *name)
{
    for (size_t i = 0; i < h->count; i++)
        if (strcmp(h->ceilings[i].name, name) == 0)
            return &h->ceilings[i];
    return NULL;
}

tr_ceiling *tr_hardware_ceiling(tr_hardware *h, const char *name, bool is_bandwidth)
{
    const tr_ceiling *known = tr_hardware_find(h, name);
    if (known || h->count == TR_MAX_CEILINGS)
        return (tr_ceiling *)known;
    h->ceilings[h->count] = (tr_ceiling){g_intern_string(name), is_bandwidth, NAN, NAN, NAN, NAN};
    return &h->ceilings[h->count++];
}

static void take(double *own, double other)
{
    *own = isnan(other) ? *own : other;
}

static void combine(tr_hardware *h, const tr_hardware *from, bool keeps_better)
{
    h->host = from->host ? from->host : h->host;
    h->cpu = from->cpu ? from->cpu : h->cpu;
    h->gpus = from->gpus ? from->gpus : h->gpus;
    for (const tr_member *m = TR_HARDWARE_NUMBERS; m->key; m++)
        take(G_STRUCT_MEMBER_P(h, m->offset), G_STRUCT_MEMBER(double, from, m->offset));
    for (const tr_ceiling *other = from->ceilings; other < from->ceilings + from->count; other++) {
        tr_ceiling *own = tr_hardware_ceiling(h, other->name, other->is_bandwidth);
        if (own && !(keeps_better && own->one_core > other->one_core)) {
            take(&own->one_core, other->one_core);
            take(&own->one_core_bytes, other->one_core_bytes);
        }
        if (own && !(keeps_better && own->all_cores > other->all_cores)) {
            take(&own->all_cores, other->all_cores);
            take(&own->all_cores_bytes, other->all_cores_bytes);
        }
    }
}

void tr_hardware_merge(tr_hardware *h, const tr_hardware *from)
{
    combine(h, from, true);
}

void tr_hardware_complete(tr_hardware *h, const tr_hardware *from)
{
    tr_hardware all = *from;
    combine(&all, h, false);
    *h = all;
}

double tr_ceiling_on(const tr_hardware *h, const tr_ceiling *ceiling, double cores)
{
    if (!ceiling)
        return NAN;
    if (cores == 1 && !isnan(ceiling->one_core))
        return ceiling->one_core;
    double nodes = cores / h->usable_cores;
    return fmin(cores * ceiling->one_core,
                ceiling->all_cores * (isnan(ceiling->one_core) ? nodes : fmax(nodes, 1)));
}
