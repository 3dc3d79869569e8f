#include "measure/tracing.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/context.h"
#include "base/files.h"
#include "base/text.h"
#include "formats/trace/probe/convert.h"

/* As in probe/modules/trace/files.c. */
static const char RECORDING[] = "probe/.trace", QUOTA[] = ".quota";
enum { QUOTA_UNIT_BYTES = 4096 };

uint64_t tr_trace_limit(const tr_lab *lab, const tr_case *c, int repetition)
{
    if (!c->benchmark->traces || repetition == 0)
        return 0;
    uint64_t limit_bytes = MIN(c->benchmark->trace_limit_bytes, tr_room_for_trace(lab->folder));
    return MAX(limit_bytes, TR_MIN_TRACE_BYTES);
}

uint64_t tr_recording_limit(uint64_t limit_bytes)
{
    return limit_bytes / 2;
}

/* Of the files right in the folder. */
static uint64_t size_of_files(const char *folder)
{
    uint64_t size_bytes = 0;
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_stat(path, &status) == 0 && S_ISREG(status.st_mode))
            size_bytes += (uint64_t)status.st_size;
    }
    return size_bytes;
}

/* Growth */

struct tr_trace_watch {
    GThread *thread;
    GAsyncQueue *news; /* gets one item, when the run has ended */
    char *folder;
    const char *case_name;
    uint64_t allowed_bytes;
    bool is_quiet;
};

static void tell_growth(const tr_trace_watch *w, uint64_t size_bytes, double bytes_per_s)
{
    g_autofree char *size = g_format_size(size_bytes), *rate = g_format_size((guint64)bytes_per_s),
                    *line = g_strdup_printf("%s has recorded %s of trace, %.0f%% of what its limit "
                                            "allows, and adds %s a second",
                                            w->case_name, size,
                                            100.0 * (double)size_bytes / (double)w->allowed_bytes,
                                            rate);
    tr_tell(line);
}

/* The processes keep to the limit by themselves, unless a file system such as NFS loses some of
 * their reservations. Then this takes what is left of the quota. */
static void enforce_limit(const tr_trace_watch *w)
{
    g_autofree char *quota = g_build_filename(w->folder, QUOTA, NULL);
    (void)!truncate(quota, (off_t)(w->allowed_bytes / QUOTA_UNIT_BYTES));
}

/* It speaks whenever the size has doubled. With many files, it looks less often. */
static void *watch(void *data)
{
    const tr_trace_watch *w = data;
    uint64_t told_bytes = w->allowed_bytes / 128, before_bytes = 0;
    int64_t pause_us = G_USEC_PER_SEC, before_us = g_get_monotonic_time();
    while (!g_async_queue_timeout_pop(w->news, (guint64)pause_us)) {
        int64_t now_us = g_get_monotonic_time();
        uint64_t size_bytes = size_of_files(w->folder);
        if (size_bytes >= w->allowed_bytes)
            enforce_limit(w);
        if (size_bytes >= 2 * told_bytes && size_bytes > before_bytes && !w->is_quiet) {
            tell_growth(w, size_bytes,
                        1e6 * (double)(size_bytes - before_bytes) / (double)(now_us - before_us));
            told_bytes = size_bytes;
        }
        if (size_bytes > before_bytes) {
            before_bytes = size_bytes;
            before_us = now_us;
        }
        pause_us = MAX(G_USEC_PER_SEC, 100 * (g_get_monotonic_time() - now_us));
    }
    return NULL;
}

tr_trace_watch *tr_watch_trace(const tr_lab *lab, const tr_trial_setup *s)
{
    if (s->trace_limit_bytes == 0)
        return NULL;
    tr_trace_watch *w = g_new(tr_trace_watch, 1);
    *w = (tr_trace_watch){.news = g_async_queue_new(),
                          .folder = g_build_filename(s->folder, RECORDING, NULL),
                          .case_name = s->c->name,
                          .allowed_bytes = tr_recording_limit(s->trace_limit_bytes),
                          .is_quiet = lab->is_quiet};
    w->thread = tr_thread_start("trace", watch, w);
    return w;
}

void tr_trace_watch_free(tr_trace_watch *w)
{
    g_async_queue_push(w->news, w);
    if (w->thread)
        g_thread_join(w->thread);
    g_async_queue_unref(w->news);
    g_free(w->folder);
    g_free(w);
}

/* The archive */

static char *name_of_trace(const tr_case *c, int repetition)
{
    return g_strdup_printf("%s.r%d" TR_TRACE_ENDING, c->name, repetition);
}

static void note_limit(const tr_lab *lab, const tr_trial_setup *s, const char *shown,
                       double length_s)
{
    g_autofree char *limit = g_format_size(s->trace_limit_bytes);
    bool is_disk = s->trace_limit_bytes < s->c->benchmark->trace_limit_bytes;
    tr_note(lab->notes, "%s has only the first %.3g s, to stay within %s%s", shown, length_s, limit,
            is_disk ? ", a quarter of the disk's free space" : "; --trace-limit raises that");
}

static bool move_into_place(const char *draft, const char *folder, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    return tr_make_folder(parent, error) &&
           (g_rename(draft, folder) == 0 ||
            tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", folder, g_strerror(errno)));
}

void tr_collect_trace(tr_lab *lab, const tr_trial_setup *s, int repetition)
{
    if (s->trace_limit_bytes == 0)
        return;
    g_autofree char *recording = g_build_filename(s->folder, RECORDING, NULL),
                    *draft = g_build_filename(s->folder, "trace", NULL),
                    *name = name_of_trace(s->c, repetition),
                    *folder = g_build_filename(lab->folder, name, NULL),
                    *shown = tr_lab_shown(lab, name);
    tr_remove_tree(folder); /* of an earlier try */
    g_autoptr(GError) error = NULL;
    tr_converted made = {0};
    if (g_file_test(recording, G_FILE_TEST_IS_DIR) &&
        tr_convert_trace(&made, recording, draft, s->trace_limit_bytes, lab->notes, &error) &&
        made.is_written && move_into_place(draft, folder, &error)) {
        if (made.is_at_limit)
            note_limit(lab, s, shown, made.length_s);
    } else if (!error) {
        tr_note(lab->notes, "%s has no trace, since the probe recorded no event", s->c->name);
    }
    if (error)
        tr_note(lab->notes, "%s has no archive: %s; `treering trace %s` tries again", s->c->name,
                error->message, recording);
    else
        tr_remove_tree(recording);
}

void tr_note_traces(const tr_lab *lab, const GPtrArray *cases)
{
    g_autofree char *first = NULL;
    uint64_t size_bytes = 0;
    size_t count = 0;
    for (size_t i = 0; i < cases->len; i++) {
        const tr_case *c = cases->pdata[i];
        for (int repetition = 1; c->benchmark->traces && repetition <= c->benchmark->repeat;
             repetition++) {
            g_autofree char *name = name_of_trace(c, repetition), *shown = tr_lab_shown(lab, name),
                            *folder = g_build_filename(lab->folder, name, NULL),
                            *events = g_build_filename(folder, "traces", NULL);
            if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
                continue;
            size_bytes += size_of_files(folder) + size_of_files(events);
            if (count++ == 0)
                first = tr_text_shell_word(shown);
        }
    }
    g_autofree char *size = g_format_size(size_bytes);
    if (count == 1)
        tr_note(lab->notes, "the trace takes %s; see `treering trace %s`", size, first);
    else if (count > 1)
        tr_note(lab->notes, "%zu traces take %s; for the first, see `treering trace %s`", count,
                size, first);
}
