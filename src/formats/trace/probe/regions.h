/* What the ids in a process's events stand for, and the archive's regions for them. */
#pragma once

#include "formats/profile/own/probe_file.h"
#include "formats/profile/sampled/paths.h"
#include "formats/trace/probe/archive.h"

/** For all processes of an archive. */
typedef struct {
    tr_archive *archive;
    tr_paths *paths;      /* the sampled call paths; borrowed */
    GArray *node_regions; /* by node of those: its region plus one, or 0 */
} tr_region_table;

/** The region for a node of the sampled call paths. */
OTF2_RegionRef tr_region_of_node(tr_region_table *table, tr_node node);

typedef struct {
    tr_sampled_site at;    /* both of its nodes are TR_NO_NODE without sampling */
    OTF2_RegionRef region; /* undefined, unless it is a region or a call */
    bool is_call;
} tr_traced_site;

typedef struct {
    tr_probe_file *names;
    tr_traced_site *sites;
} tr_site_table;

/** Takes `names` over, also if it fails. */
bool tr_site_table_init(tr_site_table *table, tr_region_table *regions, tr_probe_file *names,
                        GError **error);
void tr_site_table_clear(tr_site_table *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_site_table, tr_site_table_clear)

/** NULL for an id that the process did not live to name. */
const tr_traced_site *tr_site_table_find(const tr_site_table *table, uint64_t id);
