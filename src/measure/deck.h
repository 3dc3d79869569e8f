/* The settings of an input deck: INI, Athena's <blocks>, namelists, YAML, JSON, or "key value". */
#pragma once

#include "measure/benchmark.h"

/** Adds them to `settings`, an array of tr_pair, under names such as "mesh.nx". */
bool tr_read_deck(const char *path, GArray *settings, GError **error);
