/* Makes ranks of the probe's files, which are processes: launchers, scripts and forked children
 * among them. */
#pragma once

#include "formats/profile/own/probe_file.h"

/** Sorts `files`, an array of tr_probe_file, by rank and start. Gives a new array that borrows
 * those which belong to the program, with their `first_thread` set. */
GPtrArray *tr_probe_choose(GPtrArray *files);

/** The names of the programs that the probe did not get into, borrowed and each once. Those that
 * took a negligible part of their parent's time are left out. */
GPtrArray *tr_probe_unentered(const GPtrArray *files);
