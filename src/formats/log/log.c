#include "formats/log/log.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/text.h"
#include "formats/log/fill.h"
#include "formats/reader.h"

enum { SEARCHED_WHOLE_BYTES = 64 << 20, TAIL_BYTES = 4 << 20 };

const tr_dialect **tr_log_dialects(const tr_patterns *own)
{
    GPtrArray *all = g_ptr_array_new();
    if (own)
        g_ptr_array_add(all, (void *)&own->dialect);
    for (const tr_dialect *const *dialect = TR_DIALECTS; *dialect; dialect++)
        g_ptr_array_add(all, (void *)*dialect);
    g_ptr_array_add(all, NULL);
    return (const tr_dialect **)g_ptr_array_free(all, false);
}

tr_stream *tr_open_for_search(const char *path, tr_str head, GString *tail)
{
    GStatBuf status;
    if (head.size < TR_HEAD_BYTES || memchr(head.at, '\0', 1024) || g_stat(path, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return NULL;
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, NULL);
    if (!in || status.st_size <= SEARCHED_WHOLE_BYTES || tr_stream_is_compressed(in))
        return g_steal_pointer(&in);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        ssize_t got = pread(file, g_string_set_size(tail, TAIL_BYTES)->str, TAIL_BYTES,
                            status.st_size - TAIL_BYTES);
        g_string_set_size(tail, (size_t)MAX(got, 0));
        close(file);
    }
    return NULL;
}

/* A library's report comes last, with no banner before it. */
bool tr_file_is_log(const char *path, tr_str head, const tr_patterns *own)
{
    static GRegex *quoting; /* documents and scripts may show a log, and are none */
    g_autofree char *name = g_utf8_make_valid(path, -1);
    if (memchr(head.at, '\0', MIN(head.size, 1024)) ||
        tr_text_matches(&quoting, "(\\.(md|rst|tex|html|ipynb|py|sh|patterns)|/README[^/]*)$",
                        name))
        return false;
    g_autofree const tr_dialect **dialects = tr_log_dialects(own);
    if (tr_text_is_log(head, dialects))
        return true;
    g_autoptr(GString) tail = g_string_new(NULL);
    g_autoptr(tr_stream) in = tr_open_for_search(path, head, tail);
    return in ? tr_stream_is_log(in, dialects)
              : tail->len > 0 && tr_text_is_log((tr_str){tail->str, tail->len}, dialects);
}

bool tr_run_is_logged(const tr_run *run)
{
    for (const tr_dialect *const *dialect = TR_DIALECTS; *dialect; dialect++)
        if (strcmp((*dialect)->name, run->format) == 0)
            return true;
    return strcmp(run->format, TR_PATTERNS_FORMAT) == 0;
}

void tr_note_unknown_ranks(const GPtrArray *runs, tr_notes *notes)
{
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        if (!run->reduced || run->ranks > 1 || !tr_run_is_logged(run))
            return;
    }
    if (runs->len > 1)
        tr_note(notes, "the logs do not say how many ranks ran; --pattern takes that from their "
                       "names, as in 'job-{ranks}.out'");
}

static const char *program_of(const tr_logged_run *logged)
{
    const char *own = g_hash_table_lookup(logged->timers->settings, "application_name");
    return own ? own : logged->dialect->program;
}

static void add_run(tr_source *source, const tr_logged_run *logged)
{
    source->format = logged->dialect->name;
    tr_run *run = tr_source_add_run(source, NULL);
    tr_metadata_add(&run->metadata, "application_name", program_of(logged), false);
    tr_timers_fill_run(logged->timers, program_of(logged), run);
    if (run->ranks == 0)
        run->reduced = true;
}

/* The user's patterns are meant for this program, whatever library prints in its log too. */
static bool is_wanted(const tr_logged_run *run, const GArray *logged, const tr_patterns *own)
{
    const tr_dialect *preferred = own ? &own->dialect : NULL;
    for (size_t i = 0; preferred && run->dialect != preferred && i < logged->len; i++)
        if (g_array_index(logged, tr_logged_run, i).dialect == preferred)
            return false;
    return true;
}

bool tr_add_logged_runs(tr_source *source, const GArray *logged, GError **error)
{
    const tr_logged_run *failed = NULL;
    size_t failures = 0;
    for (size_t i = 0; i < logged->len; i++) {
        const tr_logged_run *run = &g_array_index(logged, tr_logged_run, i);
        if (run->timers->error)
            return tr_fail(error, TR_ERROR_INPUT, "%s: %s", source->path,
                           run->timers->error->message);
        if (!is_wanted(run, logged, source->opts->patterns))
            continue;
        failures += run->has_failed;
        if (run->has_failed)
            failed = run;
        else
            add_run(source, run);
    }
    tr_source_number_runs(source);
    if (failed && source->runs->len > 0)
        tr_note(source->notes, "left out %zu of its runs, in which %s failed or printed no timers",
                failures, program_of(failed));
    if (source->runs->len > 0)
        return true;
    return failed ? tr_fail(error, TR_ERROR_FAILED_RUN, "%s: %s failed or printed no timers",
                            source->path, program_of(failed))
                  : tr_fail(error, TR_ERROR_FOREIGN, "%s: no timers", source->path);
}

static bool read_log(tr_source *source, GError **error)
{
    g_autofree const tr_dialect **dialects = tr_log_dialects(source->opts->patterns);
    g_autoptr(GArray) logged = tr_scan_log(source->in, dialects, NULL, error);
    return logged && tr_add_logged_runs(source, logged, error);
}

static bool sniff_log(const char *path, tr_str head)
{
    return tr_file_is_log(path, head, NULL);
}

const tr_reader tr_reader_log = {
    .name = "log", .has_raw_names = true, .sniff = sniff_log, .read = read_log};
