/* The files in which a store keeps what did not come as a run record. */
#pragma once

#define TR_RESULTS_FORMAT "treering-results"
enum { TR_RESULTS_VERSION = 1 };
