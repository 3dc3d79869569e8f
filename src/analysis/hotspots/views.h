/* The hotspots as tables and sentences. Each function returns something new. */
#pragma once

#include "analysis/hotspots/hotspots.h"
#include "data/result/table.h"

tr_table *tr_activities_table(const tr_hotspots *hotspots);
tr_table *tr_functions_table(const tr_hotspots *hotspots, size_t top);

/** `sources` gives the lines of a file, an array of texts, by its name in the code. */
tr_table *tr_hot_lines_table(const tr_hotspots *hotspots, GHashTable *sources, size_t top);

/** One row. */
tr_table *tr_balance_table(const tr_balance *balance);

/** A function's lines that took time, with a few around them where `sources` has their text. */
tr_table *tr_source_table(const tr_hotspots *hotspots, const tr_hotspot *spot, GHashTable *sources);

/** Whether the balance's function explains a good part of a difference that is worth a word. */
bool tr_blames_function(const tr_hotspots *hotspots, const tr_balance *balance);

/** NULL if there is only one rank, or one thread in each. */
char *tr_ranks_sentence(const tr_hotspots *hotspots);
char *tr_threads_sentence(const tr_hotspots *hotspots);

/** NULL unless the threads were off their cores for a good part of the time. */
char *tr_absence_sentence(const tr_hotspots *hotspots);

/** The module whose functions without a name hold a good part of the time, or NULL. Borrowed. */
const char *tr_stripped_module(const tr_hotspots *hotspots);

/** What the instructions are. NULL if too few were decoded. */
char *tr_mix_phrase(const tr_mix *mix, double seconds);

/** Why to look further, and in `*command` the words after `treering` that do so for `input`. */
char *tr_next_step(const tr_hotspots *hotspots, const char *input, char **command);
