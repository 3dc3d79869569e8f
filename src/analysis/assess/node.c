#include "analysis/assess/node.h"

#include "analysis/assess/verdict.h"

static void add_row(tr_table *table, const char *part, const char *text)
{
    if (!text)
        return;
    tr_table_text(table, part);
    tr_table_text(table, tr_table_keep(table, text));
}

tr_table *tr_node_table(const tr_hardware *h)
{
    static const tr_heading HEADINGS[] = {{"part", TR_CELL_TEXT}, {"value", TR_CELL_TEXT}};
    const tr_fact facts[] = {
        {.label = "Sockets", "", h->packages},
        {.label = "NUMA nodes", "", h->numa_nodes},
        {.label = "Cores", "", h->cores},
        {.label = "Cores for this process", "", h->usable_cores < h->cores ? h->usable_cores : NAN},
        {.label = "Hardware threads", "", h->hardware_threads},
        {.label = "Each L1 data cache", "B", h->cache_bytes[0]},
        {.label = "Each L2 cache", "B", h->cache_bytes[1]},
        {.label = "Each L3 cache", "B", h->cache_bytes[2]},
        {.label = "Memory", "B", h->memory_bytes},
    };
    tr_table *table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    add_row(table, "Host", h->host);
    add_row(table, "Processor", h->cpu);
    for (const tr_fact *fact = facts; fact < facts + G_N_ELEMENTS(facts); fact++)
        if (!isnan(fact->value))
            add_row(table, fact->label, tr_quantity_text(fact->value, fact->unit).text);
    add_row(table, "GPUs", h->gpus);
    return table;
}

tr_table *tr_ceilings_table(const tr_hardware *h)
{
    static const tr_heading HEADINGS[] = {{"ceiling", TR_CELL_TEXT},
                                          {"one_core"},
                                          {"all_cores"},
                                          {"unit", TR_CELL_TEXT},
                                          {"working_sets", TR_CELL_TEXT}};
    tr_table *table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    for (const tr_ceiling *c = h->ceilings; c < h->ceilings + h->count; c++) {
        g_autofree char *sizes = g_strdup_printf(
            "%s, %s", c->one_core_bytes > 0 ? tr_quantity_text(c->one_core_bytes, "B").text : "-",
            c->all_cores_bytes > 0 ? tr_quantity_text(c->all_cores_bytes, "B").text : "-");
        tr_table_text(table, c->name);
        tr_table_numbers(table, (double[]){c->one_core / 1e9, c->all_cores / 1e9}, 2);
        tr_table_text(table, c->is_bandwidth ? "GB/s" : "GFLOP/s");
        tr_table_text(table, c->is_bandwidth ? tr_table_keep(table, sizes) : NULL);
    }
    return table;
}
