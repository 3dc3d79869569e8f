#include "formats/profile/read.h"

#include "formats/log/log.h"
#include "formats/refusal.h"

static const tr_reader *recognise(const tr_source *source, GError **error)
{
    const tr_stream *in = source->in;
    bool named = source->finding != TR_FOUND_IN_FOLDER;
    const char *path = tr_stream_path(in);
    tr_str head = tr_stream_head(in);
    const tr_reader *reader = tr_find_reader(TR_READS_PROFILE, path, head, named);
    /* Any line of JSON passes for a table. */
    if (reader && reader->only_if_named && *head.at == '{' &&
        tr_find_reader(TR_READS_RESULTS, path, head, false))
        reader = NULL;
    const tr_patterns *own = source->opts->patterns;
    if (own && (!reader || reader->only_if_named) && tr_file_is_log(path, head, own))
        reader = &tr_reader_log;
    bool claimed = !reader && tr_is_claimed(path, head);
    /* A file that could not be opened or unpacked at all may have been a profile. */
    if (reader || ((claimed || head.size == 0) && !tr_stream_ok(in, error)))
        return reader;

    tr_error_code code = claimed ? TR_ERROR_INPUT : TR_ERROR_FOREIGN;
    g_autofree char *explanation = tr_explain_unread(TR_READS_PROFILE, in);
    tr_str start = {head.at, 0};
    while (start.size < MIN(head.size, 30) && g_ascii_isprint(head.at[start.size]))
        start.size++;
    if (explanation)
        g_set_error(error, TR_ERROR, code, "%s:1: %s", path, explanation);
    else if (tr_path_has_extension(path, ".csv") || tr_path_has_extension(path, ".tsv"))
        g_set_error(error, TR_ERROR, code,
                    "%s:1: expected a row of headings that are no numbers, such as "
                    "'region,ranks,time', above rows of as many cells",
                    path);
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

static void supply_metadata(tr_run *run, const GPtrArray *metadata)
{
    for (size_t i = 0; i < metadata->len; i++) {
        g_auto(GStrv) pair = g_strsplit(metadata->pdata[i], "=", 2);
        tr_metadata_seal(&run->metadata);
        const tr_meta *own = tr_run_meta(run, pair[0]);
        if (own && strcmp(own->text, pair[1]) != 0)
            tr_note(run->notes, "the value given for '%s' replaces the file's own", pair[0]);
        tr_metadata_add_written(&run->metadata, own ? own->key : pair[0], pair[1]);
        if (strcmp(pair[0], "ranks") == 0)
            tr_run_take_ranks(run, "ranks");
    }
}

static bool require_utf8(const tr_run *run, GError **error)
{
    bool ok = true;
    for (size_t row = 0; ok && row < run->tree->count; row++)
        ok = tr_require_utf8(run->path, run->tree->name[row], error);
    for (size_t c = 0; ok && c < run->columns->len; c++)
        ok = tr_require_utf8(run->path, ((tr_column *)run->columns->pdata[c])->metric.name, error);
    for (size_t e = 0; ok && e < run->metadata.entries->len; e++) {
        const tr_meta *meta = &g_array_index(run->metadata.entries, tr_meta, e);
        ok = tr_require_utf8(run->path, meta->key, error) &&
             tr_require_utf8(run->path, meta->text, error);
    }
    return ok;
}

bool tr_read_source(tr_source *source, const tr_reader *reader, const GPtrArray *metadata,
                    GError **error)
{
    bool ok = tr_source_open(source, source->files->pdata[0], error);
    if (ok && !reader)
        reader = recognise(source, error);
    source->format = reader ? reader->name : NULL;
    ok = ok && reader && reader->read(source, error);
    tr_source_close(source);
    for (size_t i = 0; ok && i < source->runs->len; i++) {
        tr_run *run = source->runs->pdata[i];
        if (run->tree->count == 0)
            return tr_fail(error, TR_ERROR_INPUT, "%s: the profile holds no region", run->path);
        if (!reader->has_raw_names && !require_utf8(run, error))
            return false;
        if (source->opts->time_unit)
            assume_time_unit(run, source->opts->time_unit);
        supply_metadata(run, metadata);
        tr_metadata_redact(&run->metadata);
        tr_run_finish(run, source->opts->keep_ranks);
    }
    return ok;
}
