#include "formats/profile/lookalikes.h"

#include "base/unpack.h"

enum { MAX_NOTES = 10 };

struct tr_lookalikes {
    GHashTable *files, *folders; /* the shapes of those with runs */
    GHashTable *settled;         /* folders that have a run in or below them, or have been noted */
    size_t noted;
};

/* The path with "#" for each number, and without an ending of compression. */
static char *shape_of(const char *path)
{
    GString *shape = g_string_new(NULL);
    for (const char *p = path, *end = p + tr_path_size_unpacked(path); p < end; p++)
        if (!g_ascii_isdigit(*p) || p == path || !g_ascii_isdigit(p[-1]))
            g_string_append_c(shape, g_ascii_isdigit(*p) ? '#' : *p);
    return g_string_free(shape, false);
}

static GHashTable *new_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

tr_lookalikes *tr_lookalikes_new(const GPtrArray *read)
{
    tr_lookalikes *known = g_new(tr_lookalikes, 1);
    *known = (tr_lookalikes){new_set(), new_set(), new_set()};
    for (size_t i = 0; i < read->len; i++) {
        g_autofree char *folder = g_path_get_dirname(read->pdata[i]);
        g_hash_table_add(known->files, shape_of(read->pdata[i]));
        g_hash_table_add(known->folders, shape_of(folder));
        for (char *slash = NULL;
             g_hash_table_add(known->settled, g_strdup(folder)) && (slash = strrchr(folder, '/'));)
            *slash = '\0';
    }
    return known;
}

void tr_lookalikes_free(tr_lookalikes *known)
{
    g_hash_table_unref(known->files);
    g_hash_table_unref(known->folders);
    g_hash_table_unref(known->settled);
    g_free(known);
}

/* Also with one more ending, as in "run4.json.lz4" or "run4.cali.part". */
static bool is_named_like_run(const tr_lookalikes *known, const char *path)
{
    g_autofree char *shape = shape_of(path);
    if (g_hash_table_contains(known->files, shape))
        return true;
    char *dot = strrchr(shape, '.');
    if (!dot || strchr(dot, '/'))
        return false;
    *dot = '\0';
    return g_hash_table_contains(known->files, shape);
}

void tr_note_lookalike(tr_lookalikes *known, const char *path, const char *cause, tr_notes *notes)
{
    g_autofree char *folder = g_path_get_dirname(path), *shape = shape_of(folder);
    bool is_run = is_named_like_run(known, path);
    bool is_run_folder = g_hash_table_contains(known->folders, shape) &&
                         g_hash_table_add(known->settled, g_strdup(folder));
    if (!is_run && !is_run_folder)
        return;
    if (++known->noted > MAX_NOTES)
        tr_note(notes, "left out more that is named like the runs");
    else if (is_run)
        tr_note(notes, "left out %s", cause);
    else
        tr_note(notes, "left out %s: it is named like the runs' folders, but holds no profile",
                folder);
}
