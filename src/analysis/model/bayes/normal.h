/* The standard normal law from a table, to about 1e-5: forecasts ask for it millions of times. */
#pragma once

typedef struct {
    double below, density;
} tr_normal;

enum { TR_NORMAL_REACH = 6, TR_NORMAL_STEPS = 64 }; /* in deviations, and in each of them */

/** Fills the table on first use. */
const tr_normal *tr_normal_table(void);

static inline tr_normal tr_normal_at(const tr_normal *table, double z)
{
    if (!(z > -TR_NORMAL_REACH && z < TR_NORMAL_REACH))
        return (tr_normal){z > 0, 0};
    double place = (z + TR_NORMAL_REACH) * TR_NORMAL_STEPS;
    const tr_normal *entry = table + (int)place;
    return (tr_normal){entry->below + (entry[1].below - entry->below) * (place - (int)place),
                       entry->density};
}
