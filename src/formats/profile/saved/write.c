#include "base/bounds.h"
#include "formats/profile/own/record_code.h"
#include "formats/profile/saved/fields.h"
#include "formats/profile/saved/numbers.h"
#include "formats/profile/saved/saved.h"

static void put_flags(tr_json_writer *w, const tr_saved_flag *flags, const void *owner)
{
    for (; flags->key; flags++)
        if (G_STRUCT_MEMBER(bool, owner, flags->offset))
            tr_json_put_flag(w, flags->key, true);
}

static void put_text_if_any(tr_json_writer *w, const char *key, const char *text)
{
    if (text)
        tr_json_put_text(w, key, text);
}

/* The run's name may have lost a secret that its path still has. */
static void put_path(tr_json_writer *w, const tr_run *run)
{
    const char *folder_end = strrchr(run->path, '/'), *slash = strrchr(run->name, '/');
    g_autofree char *folder =
        g_strndup(run->path, folder_end ? (size_t)(folder_end + 1 - run->path) : 0);
    g_autofree char *path = g_strconcat(folder, slash ? slash + 1 : run->name, NULL);
    tr_json_put_text(w, "path", path);
}

static void put_metadata(tr_json_writer *w, const tr_run *run)
{
    tr_json_open_flat(w, "metadata", '{');
    for (size_t i = 0; i < run->metadata.entries->len; i++) {
        const tr_meta *meta = &g_array_index(run->metadata.entries, tr_meta, i);
        if (meta->typed)
            tr_json_put_number(w, meta->key, meta->number);
        else
            tr_json_put_text(w, meta->key, meta->text);
    }
    tr_json_close(w, '}');
    tr_json_open_flat(w, "parameters", '[');
    for (size_t i = 0; i < TR_MAX_PARAMETERS && run->parameters[i]; i++)
        tr_json_put_text(w, NULL, run->parameters[i]);
    tr_json_close(w, ']');
}

static void put_regions(tr_json_writer *w, const tr_run *run, const tr_tree *tree)
{
    tr_json_open(w, "regions", '[');
    for (size_t row = 0; row < run->rows; row++) {
        tr_node node = run->node[row];
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_text(w, "name", tree->name[node]);
        if (run->parent[row] != TR_NO_NODE)
            tr_json_put_number(w, "parent", run->parent[row]);
        if (!isnan(tree->order[node]))
            tr_json_put_number(w, "order", tree->order[node]);
        put_text_if_any(w, "module", tr_tree_origin(tree, node).module);
        put_text_if_any(w, "file", tr_tree_origin(tree, node).file);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

static void put_locations(tr_json_writer *w, const GArray *locations)
{
    tr_json_open_flat(w, "locations", '[');
    for (size_t i = 0; i < locations->len; i++) {
        tr_location location = g_array_index(locations, tr_location, i);
        tr_json_open(w, NULL, '{');
        tr_json_put_number(w, "rank", (double)location.rank);
        tr_json_put_number(w, "thread", (double)location.thread);
        if (location.is_device)
            tr_json_put_flag(w, "device", true);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

static void put_column(tr_json_writer *w, const tr_column *column, const tr_run *run)
{
    const tr_metric *metric = &column->metric;
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "name", metric->name);
    tr_json_put_text(w, "full_name", metric->full_name);
    tr_json_put_text(w, "family", metric->family);
    tr_json_put_text(w, "unit", metric->unit);
    tr_json_put_text(w, "kind", TR_SAVED_KINDS[metric->kind]);
    tr_json_put_text(w, "combine", TR_SAVED_COMBINES[metric->combine]);
    tr_json_put_text(w, "better", TR_BETTER_WORDS[metric->better]);
    tr_json_put_text(w, "ideal", TR_SAVED_IDEALS[metric->ideal]);
    tr_json_put_number(w, "priority", metric->priority);
    put_text_if_any(w, "formula", column->formula);
    put_flags(w, TR_SAVED_COLUMN_FLAGS, column);
    tr_put_saved_numbers(w, column, run);
    tr_json_close(w, '}');
}

static void put_run(tr_json_writer *w, const tr_run *run, const tr_tree *tree)
{
    tr_json_open(w, NULL, '{');
    put_path(w, run);
    tr_json_put_text(w, "read_from", run->format);
    tr_json_put_number(w, "ranks", (double)run->ranks);
    put_flags(w, TR_SAVED_RUN_FLAGS, run);
    put_metadata(w, run);
    tr_json_open_flat(w, "notes", '[');
    for (size_t i = 0; i < run->notes->len; i++)
        tr_json_put_text(w, NULL, run->notes->pdata[i]);
    tr_json_close(w, ']');
    put_regions(w, run, tree);
    put_locations(w, run->locations);
    tr_json_open(w, "metrics", '[');
    for (size_t i = 0; i < run->columns->len; i++)
        put_column(w, run->columns->pdata[i], run);
    tr_json_close(w, ']');
    if (run->code)
        tr_put_record_code(w, run->code);
    tr_json_close(w, '}');
}

bool tr_write_study(GString *out, const tr_study *study, GError **error)
{
    tr_json_writer w = {.out = out, .is_compact = true};
    tr_json_open(&w, NULL, '{');
    tr_json_put_text(&w, "format", TR_STUDY_FORMAT);
    tr_json_put_number(&w, "version", TR_STUDY_VERSION);
    tr_json_open(&w, "runs", '[');
    for (size_t i = 0; i < study->runs->len && out->len < TR_MAX_DOCUMENT_BYTES; i++)
        put_run(&w, tr_study_run(study, i), study->tree);
    tr_json_close(&w, ']');
    tr_json_close(&w, '}');
    return out->len < TR_MAX_DOCUMENT_BYTES ||
           tr_fail(error, TR_ERROR_USAGE,
                   "this study would pass the limit of %d MiB for one file; save it in parts",
                   TR_MAX_DOCUMENT_BYTES >> 20);
}
