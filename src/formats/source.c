#include "formats/source.h"

#include "base/unpack.h"

bool tr_wants_metric(const tr_read_opts *opts, const tr_metric *metric, const tr_metric *main)
{
    if (!opts->only_metrics || metric->family == main->family || metric->priority >= main->priority)
        return true;
    if (opts->keep_ranks && metric->over_ranks) /* the profiler's extremes stand in for the ranks */
        return true;
    for (size_t i = 0; i < opts->only_metrics->len; i++) {
        const char *name = opts->only_metrics->pdata[i];
        /* A full name does not show its family, which may hold the view that is wanted. */
        if (strchr(name, '#') || g_ascii_strcasecmp(name, metric->full_name) == 0 ||
            g_ascii_strncasecmp(name + strspn(name, " "), metric->family, strlen(metric->family)) ==
                0)
            return true;
    }
    return false;
}

void tr_skip_unwanted(tr_run *run, const tr_read_opts *opts)
{
    tr_metric main = {.priority = G_MININT};
    for (size_t i = 0; i < run->columns->len; i++) {
        const tr_column *column = run->columns->pdata[i];
        main = column->metric.priority > main.priority ? column->metric : main;
    }
    for (size_t i = 0; i < run->columns->len; i++) {
        tr_column *column = run->columns->pdata[i];
        column->skipped = !tr_wants_metric(opts, &column->metric, &main);
    }
}

tr_run *tr_source_add_run(tr_source *source, const char *label)
{
    g_autofree char *path = g_strconcat(source->path, label ? ":" : NULL, label, NULL);
    tr_run *run = tr_run_new(path, source->format);
    g_ptr_array_add(source->runs, run);
    return run;
}

void tr_source_number_runs(tr_source *source)
{
    for (guint i = 0; source->runs->len > 1 && i < source->runs->len; i++) {
        tr_run *run = source->runs->pdata[i];
        g_free(run->path);
        run->name = run->path = g_strdup_printf("%s:%u", source->path, i + 1);
    }
}

void tr_source_close(tr_source *source)
{
    g_clear_pointer(&source->doc, tr_json_free);
    g_clear_pointer(&source->in, tr_stream_close);
}

bool tr_source_open(tr_source *source, const char *path, GError **error)
{
    if (source->in && strcmp(tr_stream_path(source->in), path) == 0)
        return true;
    tr_source_close(source);
    source->in = tr_stream_open(path, source->progress_kib, error);
    return source->in;
}

const tr_json *tr_source_json(tr_source *source, GError **error)
{
    if (!source->doc)
        source->doc = tr_json_read(source->in, error);
    return source->doc ? tr_json_root(source->doc) : NULL;
}

bool tr_path_has_extension(const char *path, const char *extension)
{
    size_t size = tr_path_size_unpacked(path), wanted = strlen(extension);
    return size >= wanted && g_ascii_strncasecmp(path + size - wanted, extension, wanted) == 0;
}

bool tr_path_is_named(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/'), *last = slash ? slash + 1 : path;
    return tr_str_is((tr_str){last, tr_path_size_unpacked(last)}, name);
}

char *tr_path_in(const char *folder, const char *name)
{
    g_autofree char *plain = g_build_filename(folder, name, NULL);
    for (const char *const *ending = TR_COMPRESSED_ENDINGS;
         *ending && !g_file_test(plain, G_FILE_TEST_EXISTS); ending++) {
        g_autofree char *packed = g_strconcat(plain, *ending, NULL);
        if (g_file_test(packed, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&packed);
    }
    return g_steal_pointer(&plain);
}
