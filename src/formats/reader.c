#include "formats/reader.h"

static const tr_reader *const READERS[] = {
    &tr_reader_cali,
    &tr_reader_json_split,
    &tr_reader_folded,
};

bool tr_path_has_extension(const char *path, const char *extension)
{
    size_t size = strlen(path) - (g_str_has_suffix(path, ".gz") ? strlen(".gz") : 0);
    size_t wanted = strlen(extension);
    return size >= wanted && g_ascii_strncasecmp(path + size - wanted, extension, wanted) == 0;
}

static const tr_reader *recognise(const tr_stream *in, bool named, GError **error)
{
    const char *path = tr_stream_path(in);
    tr_str head = tr_stream_head(in);
    bool claimed = false;
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++) {
        if ((!READERS[i]->only_if_named || (named && !claimed)) && READERS[i]->sniff(head))
            return READERS[i];
        claimed |= READERS[i]->claims && READERS[i]->claims(path, head);
    }
    /* A file that could not be opened or unpacked at all may have been a profile. */
    if ((claimed || head.size == 0) && !tr_stream_ok(in, error))
        return NULL;

    tr_error_code code = claimed ? TR_ERROR_INPUT : TR_ERROR_FOREIGN;
    tr_str start = {head.at, 0};
    while (start.size < MIN(head.size, 30) && g_ascii_isprint(head.at[start.size]))
        start.size++;
    if (head.size == 0)
        g_set_error(error, TR_ERROR, code, "%s:1: the file is empty", path);
    else if (tr_str_skip(&head, "\xFF\xFE") || tr_str_skip(&head, "\xFE\xFF"))
        g_set_error(error, TR_ERROR, code, "%s:1: the file is UTF-16; save it as UTF-8", path);
    else
        g_set_error(error, TR_ERROR, code,
                    "%s:1: not a profile in a format that treering reads, or cut off; it starts "
                    "with '%.*s'",
                    path, TR_STR_ARG(start));
    return NULL;
}

static void assume_time_unit(tr_run *run, const char *unit)
{
    for (size_t i = 0; i < run->columns->len; i++) {
        tr_metric *metric = &((tr_column *)run->columns->pdata[i])->metric;
        if (metric->is_time && !*metric->unit)
            metric->unit = g_intern_string(unit);
    }
}

tr_run *tr_read_file(const char *path, bool named, const tr_read_opts *opts, int *progress_kib,
                     GError **error)
{
    g_autoptr(tr_stream) in = tr_stream_open(path, progress_kib, error);
    const tr_reader *reader = in ? recognise(in, named, error) : NULL;
    if (!reader)
        return NULL;
    g_autoptr(tr_run) run = tr_run_new(path, reader->name);
    if (!reader->read(run, in, opts, error))
        return NULL;
    if (run->tree->count == 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "%s: the profile holds no region", path);
        return NULL;
    }
    if (opts->time_unit)
        assume_time_unit(run, opts->time_unit);
    tr_run_finish(run, opts->keep_ranks);
    return g_steal_pointer(&run);
}

bool tr_wants_metric(const tr_read_opts *opts, const tr_metric *metric, const tr_metric *main)
{
    if (!opts->only_metrics || metric->family == main->family || metric->priority >= main->priority)
        return true;
    for (size_t i = 0; i < opts->only_metrics->len; i++) {
        const char *name = opts->only_metrics->pdata[i];
        /* A full name does not show its family, which may hold the view that is wanted. */
        if (strchr(name, '#') || g_str_has_prefix(name + strspn(name, " "), metric->family) ||
            strcmp(name, metric->full_name) == 0)
            return true;
    }
    return false;
}
