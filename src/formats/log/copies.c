/* Two runs in different files are one if their whole times agree to the last digit, which for these
 * programs is the fifth or later, and so does all that both say of themselves. */
#include <glib/gstdio.h>

#include "base/number.h"
#include "formats/log/log.h"

static bool writes_twice(const tr_run *run)
{
    for (const tr_dialect *const *dialect = TR_DIALECTS; *dialect; dialect++)
        if (strcmp((*dialect)->name, run->format) == 0)
            return (*dialect)->writes_twice;
    return false;
}

static bool agree(const tr_run *a, const tr_run *b)
{
    for (size_t i = 0; i < a->metadata.entries->len; i++) {
        const tr_meta *own = &g_array_index(a->metadata.entries, tr_meta, i),
                      *other = tr_run_meta(b, own->key);
        if (other && strcmp(own->text, other->text) != 0)
            return false;
    }
    return true;
}

/* Files of one size are not a log and a screen, but two logs. A run that is one of several in its
 * file has no size. */
static bool are_alike(const tr_run *a, const tr_run *b)
{
    GStatBuf first, second;
    return g_stat(a->path, &first) == 0 && g_stat(b->path, &second) == 0 &&
           first.st_size == second.st_size;
}

void tr_drop_logged_copies(GPtrArray *runs, tr_notes *notes)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    for (size_t i = 0; i < runs->len; i++) {
        tr_run *run = runs->pdata[i];
        if (!writes_twice(run))
            continue;
        char *key =
            g_strconcat(run->format, " ", tr_number_exact(tr_logged_seconds(run)).text, NULL);
        tr_run *other = g_hash_table_lookup(seen, key);
        bool is_copy = other && agree(run, other) && !are_alike(run, other);
        bool is_poorer = is_copy && run->rows <= other->rows;
        if (is_copy)
            g_ptr_array_add(copies, is_poorer ? run : other);
        g_hash_table_insert(seen, key, is_poorer ? other : run);
    }
    if (copies->len > 0)
        tr_note(notes, "left out %u run%s that another log has too, such as %s", copies->len,
                copies->len > 1 ? "s" : "", ((const tr_run *)copies->pdata[0])->path);
    for (size_t i = 0; i < copies->len; i++)
        g_ptr_array_remove(runs, copies->pdata[i]);
}
