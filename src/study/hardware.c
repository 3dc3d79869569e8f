#include "study/hardware.h"

#include <math.h>
#include <string.h>

tr_hardware tr_hardware_unknown(void)
{
    return (tr_hardware){NULL, NULL, NAN, NAN, NAN, {NAN, NAN, NAN}, NAN, NAN};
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
    if (known || h->count == TR_MOST_CEILINGS)
        return (tr_ceiling *)known;
    h->ceilings[h->count] = (tr_ceiling){g_intern_string(name), is_bandwidth, NAN, NAN, NAN, NAN};
    return &h->ceilings[h->count++];
}

static void take(double *own, double other)
{
    *own = isnan(other) ? *own : other;
}

void tr_hardware_merge(tr_hardware *h, const tr_hardware *from)
{
    h->host = from->host ? from->host : h->host;
    h->cpu = from->cpu ? from->cpu : h->cpu;
    take(&h->cores, from->cores);
    take(&h->usable_cores, from->usable_cores);
    take(&h->memory_bytes, from->memory_bytes);
    take(&h->all_caches_bytes, from->all_caches_bytes);
    take(&h->busy, from->busy);
    for (size_t level = 0; level < TR_CACHE_LEVELS; level++)
        take(&h->cache_bytes[level], from->cache_bytes[level]);
    for (const tr_ceiling *other = from->ceilings; other < from->ceilings + from->count; other++) {
        tr_ceiling *own = tr_hardware_ceiling(h, other->name, other->is_bandwidth);
        if (!own)
            continue;
        own->one_core = fmax(own->one_core, other->one_core);
        own->all_cores = fmax(own->all_cores, other->all_cores);
        take(&own->one_core_bytes, other->one_core_bytes);
        take(&own->all_cores_bytes, other->all_cores_bytes);
    }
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
