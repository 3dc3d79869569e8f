#include "base/error.h"

#include <string.h>

enum { MAX_SUGGESTIONS = 6, LONGEST_COMPARED = 100 };

GQuark tr_error_quark(void)
{
    return g_quark_from_static_string("treering");
}

/* Levenshtein distance between the first LONGEST_COMPARED bytes of each. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t width = strnlen(b, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST_COMPARED; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t best = MIN(diagonal + (a[i] != b[j - 1]), MIN(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[width];
}

typedef struct {
    const char *name;
    size_t distance;
    bool near;
} suggestion;

/* Sorts by edit distance. Names that are not near keep their order. */
static int nearest_first(const void *left, const void *right)
{
    const suggestion *a = left, *b = right;
    if (a->near != b->near)
        return b->near - a->near;
    return a->near ? (a->distance > b->distance) - (a->distance < b->distance) : 0;
}

bool tr_fail_unknown(GError **error, const char *noun, const char *name, const GPtrArray *known)
{
    g_autofree char *wanted = g_ascii_strdown(name, -1);
    g_autoptr(GArray) ranked = g_array_new(false, false, sizeof(suggestion));
    size_t near = 0;
    for (size_t i = 0; i < known->len; i++) {
        g_autofree char *lower = g_ascii_strdown(known->pdata[i], -1);
        suggestion s = {.name = known->pdata[i], .distance = edit_distance(wanted, lower)};
        s.near = s.distance <= 1 + strlen(wanted) / 4 || strstr(lower, wanted);
        near += s.near;
        g_array_append_val(ranked, s);
    }
    g_array_sort(ranked, nearest_first);

    size_t listed = MIN(near ? near : ranked->len, MAX_SUGGESTIONS);
    g_autoptr(GString) list = g_string_new(near ? "; did you mean " : listed ? "; there is " : "");
    for (size_t i = 0; i < listed; i++)
        g_string_append_printf(list, "%s'%s'", i ? ", " : "",
                               g_array_index(ranked, suggestion, i).name);
    if (near)
        g_string_append_c(list, '?');
    else if (listed < ranked->len)
        g_string_append_printf(list, " and %zu more", ranked->len - listed);
    return tr_fail(error, TR_ERROR_USAGE, "unknown %s '%s'%s", noun, name, list->str);
}

tr_notes *tr_notes_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void tr_note(tr_notes *notes, const char *format, ...)
{
    if (!notes)
        return;
    va_list args;
    va_start(args, format);
    char *line = g_strdup_vprintf(format, args);
    va_end(args);
    if (g_ptr_array_find_with_equal_func(notes, line, g_str_equal, NULL))
        g_free(line);
    else
        g_ptr_array_add(notes, line);
}
