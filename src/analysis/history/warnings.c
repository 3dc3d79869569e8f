#include "analysis/history/warnings.h"

#include "analysis/history/tracks.h"
#include "base/text.h"

void tr_note_warnings(const tr_ledger *ledger, const GArray *placed, tr_notes *notes)
{
    enum { MAX_NOTES = 8 };
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t p = 0; p < placed->len; p++) {
        const char *all =
            tr_ledger_entry(ledger, g_array_index(placed, tr_placed, p).entry)->stamp.warnings;
        for (tr_str rest = tr_str_of(all ? all : ""); rest.size > 0;) {
            g_autofree char *line = tr_str_dup(tr_str_take_until(&rest, '\n'));
            void *text = NULL, *count = NULL;
            if (!g_hash_table_lookup_extended(counts, line, &text, &count))
                g_ptr_array_add(texts, text = g_steal_pointer(&line));
            g_hash_table_insert(counts, text, GSIZE_TO_POINTER(GPOINTER_TO_SIZE(count) + 1));
        }
    }
    for (size_t i = 0; i < MIN(texts->len, MAX_NOTES); i++) {
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, texts->pdata[i]));
        tr_note(notes, "in %zu run%s, %s", count, tr_plural(count), (char *)texts->pdata[i]);
    }
    if (texts->len > MAX_NOTES)
        tr_note(notes, "the records have %u more such warnings", texts->len - MAX_NOTES);
}
