#include <glib.h>

#if TR_HAVE_OTF2
#include "formats/trace/probe/regions.h"

#include "data/profile/activity.h"

static OTF2_RegionRole role_of_mpi_call(const char *name)
{
    static const struct {
        const char *words; /* any of which the name may hold; the first line that fits counts */
        OTF2_RegionRole role;
    } ROLES[] = {{"file_", OTF2_REGION_ROLE_FILE_IO},
                 {"win_ put _get( rget accumulate fetch_ compare_", OTF2_REGION_ROLE_RMA},
                 {"neighbor scan comm_ cart_ graph_", OTF2_REGION_ROLE_COLL_OTHER},
                 {"_barrier(", OTF2_REGION_ROLE_BARRIER},
                 {"allreduce allgather alltoall reduce_scatter", OTF2_REGION_ROLE_COLL_ALL2ALL},
                 {"bcast scatter", OTF2_REGION_ROLE_COLL_ONE2ALL},
                 {"reduce gather", OTF2_REGION_ROLE_COLL_ALL2ONE},
                 {"send recv probe start", OTF2_REGION_ROLE_POINT2POINT}};
    g_autofree char *lower = g_ascii_strdown(name, -1), *call = g_strconcat(lower, "(", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(ROLES); i++) {
        g_auto(GStrv) words = g_strsplit(ROLES[i].words, " ", 0);
        for (char **word = words; *word; word++)
            if (strstr(call, *word))
                return ROLES[i].role;
    }
    return OTF2_REGION_ROLE_FUNCTION;
}

static OTF2_RegionRef region_of_call(tr_archive *archive, const char *name)
{
    if (g_str_has_prefix(name, "MPI_"))
        return tr_archive_region(archive, name, role_of_mpi_call(name), OTF2_PARADIGM_MPI, NULL);
    tr_activity activity = tr_activity_of(name);
    return tr_archive_region(archive, name,
                             activity == TR_IN_IO            ? OTF2_REGION_ROLE_FILE_IO
                             : activity == TR_IN_THREAD_WAIT ? OTF2_REGION_ROLE_THREAD_WAIT
                                                             : OTF2_REGION_ROLE_WRAPPER,
                             OTF2_PARADIGM_NONE, NULL);
}

static OTF2_RegionRef region_of_program(tr_archive *archive, const char *name)
{
    return tr_archive_region(archive, name, OTF2_REGION_ROLE_CODE, OTF2_PARADIGM_USER, NULL);
}

OTF2_RegionRef tr_region_of_node(tr_region_table *table, tr_node node)
{
    if (node >= table->node_regions->len)
        g_array_set_size(table->node_regions, node + 1);
    uint32_t *known = &g_array_index(table->node_regions, uint32_t, node);
    if (*known == 0) {
        const tr_tree *tree = table->paths->tree;
        *known = 1 + (g_hash_table_contains(table->paths->regions, GUINT_TO_POINTER(node))
                          ? region_of_program(table->archive, tree->name[node])
                          : tr_archive_region(table->archive, tree->name[node],
                                              OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_SAMPLING,
                                              tr_tree_origin(tree, node).file));
    }
    return *known - 1;
}

/* A sample may fall into a wrapper just outside its call. It would pass for one more such call. */
static void drop_samples_of_calls(tr_traced_site *sites, const tr_raw_node *raw, size_t count,
                                  const tr_tree *tree)
{
    g_autoptr(GHashTable) calls = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        if (sites[i].is_call && g_str_has_prefix(raw[i].name, "MPI_"))
            g_hash_table_add(calls, (void *)raw[i].name);
    for (size_t i = 0; i < count; i++)
        if (raw[i].kind == TR_RAW_FRAME && sites[i].at.node != TR_NO_NODE)
            sites[i].at.is_idle |= g_hash_table_contains(calls, tree->name[sites[i].at.node]);
}

static tr_traced_site *sites_of_samples(tr_region_table *regions, const tr_sample_section *section,
                                        GError **error)
{
    g_autofree tr_sampled_site *located = tr_paths_locate(regions->paths, section, error);
    if (!located)
        return NULL;
    size_t count = 0;
    const tr_raw_node *raw = tr_sample_section_nodes(section, &count);
    tr_traced_site *sites = g_new(tr_traced_site, count + 1);
    for (size_t i = 0; i < count; i++) {
        sites[i] = (tr_traced_site){located[i], OTF2_UNDEFINED_REGION, raw[i].kind == TR_RAW_CALL};
        if (raw[i].kind == TR_RAW_REGION)
            sites[i].region = region_of_program(regions->archive, raw[i].name);
        else if (sites[i].is_call && *raw[i].name && !located[i].is_idle)
            sites[i].region = region_of_call(regions->archive, raw[i].name);
    }
    drop_samples_of_calls(sites, raw, count, regions->paths->tree);
    return sites;
}

/* By node of the process's tree. */
static tr_traced_site *sites_of_paths(tr_archive *archive, const tr_probe_file *names)
{
    tr_traced_site *sites = g_new0(tr_traced_site, names->tree->count + 1);
    for (size_t i = 0; i < names->entries->len; i++) {
        const tr_thread_entry *entry = &g_array_index(names->entries, tr_thread_entry, i);
        const char *name = names->tree->name[entry->node];
        sites[entry->node] = (tr_traced_site){{TR_NO_NODE, TR_NO_NODE},
                                              entry->is_call ? region_of_call(archive, name)
                                                             : region_of_program(archive, name),
                                              entry->is_call};
    }
    return sites;
}

bool tr_site_table_init(tr_site_table *table, tr_region_table *regions, tr_probe_file *names,
                        GError **error)
{
    table->names = names;
    table->sites = names->section ? sites_of_samples(regions, names->section, error)
                                  : sites_of_paths(regions->archive, names);
    return table->sites;
}

void tr_site_table_clear(tr_site_table *table)
{
    g_clear_pointer(&table->names, tr_probe_file_free);
    g_free(table->sites);
}

const tr_traced_site *tr_site_table_find(const tr_site_table *table, uint64_t id)
{
    G_STATIC_ASSERT(TR_NO_RAW_NODE == TR_NO_NODE);
    uint32_t place = table->names->section ? tr_sample_section_find(table->names->section, id)
                                           : tr_probe_file_node(table->names, id);
    return place == TR_NO_NODE ? NULL : &table->sites[place];
}
#endif
