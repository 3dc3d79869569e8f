/* GPTL writes a file for each rank that asks for one, and perhaps a summary of all. They are one
 * run: from the ranks' files, which have the nesting, unless the summary covers more ranks. */
#include "base/text.h"
#include "formats/log/log.h"
#include "formats/reader.h"

static const tr_dialect *const GPTL[] = {&tr_dialect_gptl, NULL};

static char *whole_of(const char *path)
{
    static GRegex *names;
    if (!tr_text_matches(&names, "(^|/)(model_)?timing[._](\\d+|summary|stats)(\\.\\w+)?$", path) ||
        !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, NULL);
    if (!in || !tr_text_is_log(tr_stream_head(in), GPTL))
        return NULL;
    return g_strndup(path, (size_t)(g_strrstr(path, "timing") - path) + strlen("timing"));
}

static void add_rank(tr_timers *all, uint32_t rank, const tr_timers *own)
{
    g_autofree tr_node *twin = g_new0(tr_node, own->tree->count);
    for (tr_node node = 1; node < own->tree->count; node++) {
        twin[node] =
            tr_timers_child(all, twin[own->tree->parent[node]], tr_str_of(own->tree->name[node]));
        tr_timers_put_rank(all, twin[node], rank, *tr_timer_at(own, node), true);
    }
    tr_timers_set_number(all, "threads", tr_timers_number(own, "threads"));
}

static bool read_ranks(tr_source *source, GError **error)
{
    g_autoptr(tr_timers) all = tr_timers_new();
    g_autoptr(tr_timers) summary = NULL;
    uint32_t ranks = 0;
    bool has_failed = false;
    for (size_t f = 0; f < source->files->len; f++) {
        if (!tr_source_open(source, source->files->pdata[f], error))
            return false;
        g_autoptr(GArray) logged = tr_scan_log(source->in, GPTL, NULL, error);
        if (!logged)
            return false;
        for (size_t i = 0; i < logged->len; i++) {
            tr_logged_run *run = &g_array_index(logged, tr_logged_run, i);
            has_failed |= run->has_failed;
            if (!run->timers->are_overlapping)
                add_rank(all, ranks++, run->timers);
            else if (!summary)
                summary = g_steal_pointer(&run->timers);
        }
    }
    bool takes_summary = summary && tr_timers_number(summary, "ranks") > ranks;
    g_autoptr(GArray) one = g_array_new(false, false, sizeof(tr_logged_run));
    g_array_append_vals(one, &(tr_logged_run){GPTL[0], takes_summary ? summary : all, has_failed},
                        1);
    return tr_add_logged_runs(source, one, error);
}

const tr_reader tr_reader_gptl_ranks = {
    .name = "gptl", .has_raw_names = true, .whole = whole_of, .read = read_ranks};
