/* The node for a region or a call that starts here, found without unwinding if it is known.
 *
 * A site remembers where on the stack its return addresses were. If the stack pointer is the same
 * and those words are, so is the call path. Comparing them takes a few nanoseconds. */
#pragma once

#include "modules/sample/nodes.h"

enum { SAMPLE_SITE_SET_BITS = 7, SAMPLE_SITES_IN_SET = 8 };

typedef struct sample_site sample_site;

/** One thread's. Start from all zeros. */
typedef struct {
    sample_site *sets[1 << SAMPLE_SITE_SET_BITS][SAMPLE_SITES_IN_SET]; /* the latest first */
    sample_stack stack;                                                /* room for unwinding */
} sample_sites;

/** For a new thread, which may take over the sites of one that has ended. Changes errno. */
void sample_sites_start(sample_sites *sites);

/** The node of the calling thread's stack below `top`. Changes errno. */
sample_node *sample_stack_here(sample_sites *sites, sample_node *top);

/** That node's child of this kind and name. NULL if there is no room. Changes errno. */
sample_node *sample_node_here(sample_sites *sites, sample_node *top, sample_kind kind,
                              const char *name);
