/* Commands inside another program, which holds studies in memory and takes tables as they are. */
#pragma once

#include <stdio.h>

#include "data/profile/study.h"
#include "data/result/table.h"

/** A study among a command's inputs. */
typedef struct {
    const char *word; /* that stands for it; told from a path by its address */
    const tr_study *study;
    bool *runs, *nodes; /* which of them count; NULL for all */
} cli_held_study;

typedef struct {
    const GArray *studies; /* of cli_held_study */
    FILE *output;
    tr_notes *notes;
    void (*take_table)(const tr_table *table);
    void *data;
} cli_embedding;

/** NULL in the program itself. */
extern const cli_embedding *cli_host;

/** True if an operand stands for a study, and so is no path. */
bool cli_is_study(const char *operand);

/** Appends copies of that study's runs, since commands change and free what they load. */
bool cli_copy_study(const char *operand, bool needs_ranks, GPtrArray *runs, tr_notes *notes,
                    GError **error);

/** Tells a study made of such copies how their derived metrics were computed. */
void cli_inherit_formulas(tr_study *study);
