#include "report/trace/index/mixer.h"

#include <stdlib.h>

static int largest_first(const void *left, const void *right)
{
    const tr_portion *a = left, *b = right;
    return a->ticks != b->ticks ? (a->ticks < b->ticks) - (a->ticks > b->ticks)
                                : (a->region > b->region) - (a->region < b->region);
}

double tr_mix_rank(tr_mix mix, size_t most)
{
    if (mix.count > most)
        qsort(mix.portions, mix.count, sizeof *mix.portions, largest_first);
    double rest = 0;
    for (size_t i = most; i < mix.count; i++)
        rest += mix.portions[i].ticks;
    return rest;
}

tr_mixer tr_mixer_new(size_t regions)
{
    return (tr_mixer){.regions = regions,
                      .slots = g_new0(tr_mixer_slot, regions + 1),
                      .listed = g_new(uint32_t, regions + 1),
                      .portions = g_new(tr_portion, regions + 1)};
}

void tr_mixer_clear(tr_mixer *mixer)
{
    g_free(mixer->slots);
    g_free(mixer->listed);
    g_free(mixer->portions);
}

void tr_mixer_add(tr_mixer *mixer, tr_mix mix, double part)
{
    for (size_t i = 0; i < mix.count; i++)
        tr_mixer_at(mixer, mix.portions[i].region)->ticks += part * mix.portions[i].ticks;
}

tr_mix tr_mixer_take(tr_mixer *mixer, tr_ticks now)
{
    tr_mix mix = {mixer->portions, 0};
    size_t kept = 0;
    for (size_t i = 0; i < mixer->listed_count; i++) {
        uint32_t region = mixer->listed[i];
        tr_mixer_slot *slot = tr_mixer_advance(mixer, region, now);
        if (slot->ticks > 0)
            mix.portions[mix.count++] = (tr_portion){region, slot->ticks};
        slot->ticks = 0;
        slot->is_listed = slot->tracks > 0;
        if (slot->is_listed)
            mixer->listed[kept++] = region;
    }
    mixer->listed_count = kept;
    return mix;
}

void tr_mixer_reset(tr_mixer *mixer)
{
    for (size_t i = 0; i < mixer->listed_count; i++)
        mixer->slots[MIN(mixer->listed[i], mixer->regions)] = (tr_mixer_slot){0};
    mixer->listed_count = 0;
}
