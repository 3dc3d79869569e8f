#include "ops/hotspots/input.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#include "ops/inputs/study.h"

enum { MAX_SOURCE_BYTES = 16 << 20, TAB_WIDTH = 8 };

const char *tr_run_date(const tr_run *run)
{
    const tr_meta *date = tr_run_meta(run, "date");
    return date ? date->text : "";
}

const tr_hotspots *tr_load_hotspots(tr_request *r, tr_analysis *a, GError **error)
{
    r->study.keep_ranks = true;
    const tr_study *study = tr_refuse_groups(r, error)
                                ? tr_keep(a, tr_load_study(r, r->inputs, error), tr_study_free)
                                : NULL;
    if (!study)
        return NULL;
    const tr_run *latest = tr_study_run(study, 0);
    for (size_t i = 1; i < study->runs->len; i++)
        if (strcmp(tr_run_date(tr_study_run(study, i)), tr_run_date(latest)) >= 0)
            latest = tr_study_run(study, i);
    if (study->runs->len > 1)
        tr_note(r->notes, "this is the latest of %u runs, %s; --where chooses another",
                study->runs->len, latest->name);
    return tr_keep(a, tr_hotspots_new(study, latest, error), tr_hotspots_free);
}

/* Below `folder`, the longest ending of the path that is there. */
static char *find_source(const char *file, const char *folder)
{
    for (const char *rest = file; folder && rest; rest = strchr(rest + 1, '/')) {
        g_autofree char *path = g_build_filename(folder, rest, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return g_strdup(file);
}

static char *without_tabs(const char *line)
{
    GString *text = g_string_new(NULL);
    for (; *line; line++) {
        if (*line == '\t')
            g_string_append_printf(text, "%*s", (int)(TAB_WIDTH - text->len % TAB_WIDTH), "");
        else
            g_string_append_c(text, *line);
    }
    return g_strchomp(g_string_free(text, false));
}

typedef struct {
    const char *folder; /* or NULL */
    bool stays_in_folder;
    tr_notes *notes;
} search;

static bool is_below(const char *real_path, const char *folder)
{
    g_autofree char *real = realpath(folder, NULL),
                    *prefix = real ? g_build_filename(real, "/", NULL) : NULL;
    return prefix && g_str_has_prefix(real_path, prefix);
}

/* A copy that the user has pointed to is taken as it is, since copying changes its date. */
static GPtrArray *read_source(const char *file, const search *s, GDateTime *date)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *found = find_source(file, s->folder), *path = realpath(found, NULL),
                    *original = realpath(file, NULL), *content = NULL;
    GStatBuf status;
    if (!path || (s->stays_in_folder && !is_below(path, s->folder)) || g_stat(path, &status) != 0 ||
        !S_ISREG(status.st_mode) || status.st_size == 0 || status.st_size > MAX_SOURCE_BYTES)
        return lines;
    if (g_strcmp0(path, original) == 0 && date && status.st_mtime > g_date_time_to_unix(date)) {
        tr_note(s->notes, "%s has changed since the run, so its text is not shown", found);
        return lines;
    }
    g_auto(GStrv) all =
        g_file_get_contents(path, &content, NULL, NULL) ? g_strsplit(content, "\n", -1) : NULL;
    for (char **line = all; line && *line && (line[1] || **line); line++)
        g_ptr_array_add(lines, without_tabs(*line));
    return lines;
}

static GHashTable *read_sources(const tr_hotspots *hotspots, const tr_function *function, search s)
{
    GHashTable *sources =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(tr_run_date(hotspots->run), NULL);
    const GArray *functions = hotspots->run->code->functions;
    for (size_t i = 0; i < functions->len; i++) {
        const tr_function *f = &g_array_index(functions, tr_function, i);
        for (size_t n = 0; (!function || f == function) && n < f->lines->len; n++) {
            const char *file = g_array_index(f->lines, tr_line, n).file;
            if (!g_hash_table_contains(sources, file))
                g_hash_table_insert(sources, (char *)file, read_source(file, &s, date));
        }
    }
    return sources;
}

GHashTable *tr_load_sources(tr_analysis *a, const tr_hotspots *hotspots,
                            const tr_function *function, const char *folder)
{
    search s = {folder, .notes = a->request->notes};
    return tr_keep(a, read_sources(hotspots, function, s), g_hash_table_unref);
}

GHashTable *tr_read_sources_below(const tr_hotspots *hotspots, const char *folder, tr_notes *notes)
{
    return read_sources(hotspots, NULL, (search){folder, .stays_in_folder = true, notes});
}
