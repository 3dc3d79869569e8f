#include "formats/profile/gather.h"

#include "formats/find.h"
#include "formats/profile/names.h"

typedef struct {
    const char *text;
    GRegex *regex; /* NULL if there is no pattern */
    bool used;
} pattern;

static void clear_pattern(void *data)
{
    g_clear_pointer(&((pattern *)data)->regex, g_regex_unref);
}

static void clear_unit(void *data)
{
    tr_unit *unit = data;
    g_free(unit->path);
    g_ptr_array_unref(unit->files);
    g_ptr_array_unref(unit->metadata);
}

/* Inputs that are patterns, then the one from the options. `places` gets the paths to search. */
static GArray *compile_patterns(const char *const *paths, size_t count, const char *for_all,
                                GPtrArray *places, GError **error)
{
    g_autoptr(GArray) patterns = g_array_new(false, false, sizeof(pattern));
    g_array_set_clear_func(patterns, clear_pattern);
    for (size_t i = 0; i <= count; i++) {
        char *folder = i < count ? tr_name_pattern_folder(paths[i]) : NULL;
        pattern p = {.text = i == count ? for_all : folder ? paths[i] : NULL};
        if (i < count)
            g_ptr_array_add(places, folder ? folder : g_strdup(paths[i]));
        if (p.text && !(p.regex = tr_name_pattern_new(p.text, i < count, error)))
            return NULL;
        g_array_append_val(patterns, p);
    }
    return g_steal_pointer(&patterns);
}

static bool fits(pattern *p, const char *path, tr_unit *unit)
{
    tr_fit fit = tr_name_pattern_apply(p->regex, p->text, path, unit->metadata);
    if (fit == TR_FITS_FILE)
        unit->finding = MAX(unit->finding, TR_FOUND_BY_PATTERN);
    p->used |= fit != TR_FITS_NOT;
    return fit != TR_FITS_NOT;
}

/* A folder is searched once for all the inputs that lead to it, so each of them gets its say. */
static bool is_asked_for(GArray *patterns, const GPtrArray *places, const char *path, tr_unit *unit)
{
    bool asked = unit->finding == TR_FOUND_NAMED;
    for (size_t i = 0; i < places->len; i++) {
        pattern *p = &g_array_index(patterns, pattern, i);
        const char *place = places->pdata[i];
        if (p->regex && fits(p, path, unit)) {
            unit->input = i;
            return true;
        }
        asked |= !p->regex && (i == unit->input ||
                               (g_str_has_prefix(path, place) && path[strlen(place)] == '/'));
    }
    return asked;
}

/* Takes over `unit`. `wholes` gives the place in `units`, plus one, of each whole so far. */
static void add_unit(GArray *units, GHashTable *wholes, tr_unit unit)
{
    char *whole = tr_whole_of(unit.path, &unit.reader);
    g_ptr_array_add(unit.files, g_strdup(unit.path));
    if (whole) {
        g_free(unit.path);
        unit.path = whole;
        char *key = g_strconcat(unit.reader->name, ":", whole, NULL);
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(wholes, key));
        g_hash_table_insert(wholes, key, GSIZE_TO_POINTER(place ? place : units->len + 1));
        if (place > 0) {
            tr_unit *first = &g_array_index(units, tr_unit, place - 1);
            g_ptr_array_add(first->files, g_ptr_array_steal_index(unit.files, 0));
            first->size_bytes += unit.size_bytes;
            first->finding = MAX(first->finding, unit.finding);
            clear_unit(&unit);
            return;
        }
    }
    g_array_append_val(units, unit);
}

static bool add_units(GArray *units, const GArray *files, GArray *patterns, const GPtrArray *places,
                      const tr_load_opts *opts, GError **error)
{
    g_autoptr(GHashTable) wholes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    pattern *for_all = &g_array_index(patterns, pattern, places->len);
    bool selective = false;
    for (size_t i = 0; i < places->len; i++)
        selective |= g_array_index(patterns, pattern, i).regex != NULL;
    for (size_t i = 0; i < files->len; i++) {
        const tr_found *file = &g_array_index(files, tr_found, i);
        if (opts->since_ns > 0 && file->inode != 0 && file->changed_ns < opts->since_ns)
            continue;
        tr_unit unit = {.path = g_strdup(file->path),
                        .files = g_ptr_array_new_with_free_func(g_free),
                        .metadata = g_ptr_array_new_with_free_func(g_free),
                        .finding =
                            file->named && !opts->are_guesses ? TR_FOUND_NAMED : TR_FOUND_IN_FOLDER,
                        .input = file->input,
                        .size_bytes = file->size_bytes};
        for (size_t m = 0; opts->metadata && m < opts->metadata->len; m++)
            g_ptr_array_add(unit.metadata, g_strdup(opts->metadata->pdata[m]));
        if ((!selective || is_asked_for(patterns, places, file->path, &unit)) &&
            (!for_all->regex || fits(for_all, file->path, &unit))) {
            add_unit(units, wholes, unit);
            continue;
        }
        clear_unit(&unit);
        if (file->named)
            return tr_fail(error, TR_ERROR_USAGE, "%s: the name does not fit the pattern '%s'",
                           file->path, for_all->text);
    }
    for (const pattern *p = (pattern *)(void *)patterns->data; p <= for_all; p++)
        if (p->regex && !p->used)
            return tr_fail(error, TR_ERROR_USAGE, "no file or folder fits the pattern '%s'",
                           p->text);
    return true;
}

GArray *tr_gather_units(const char *const *paths, size_t count, const tr_load_opts *opts,
                        GError **error)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) patterns = compile_patterns(paths, count, opts->pattern, places, error);
    g_autoptr(GArray) files =
        patterns ? tr_find_files((const char *const *)places->pdata, count, opts->ending, error)
                 : NULL;
    g_autoptr(GArray) units = g_array_new(false, false, sizeof(tr_unit));
    g_array_set_clear_func(units, clear_unit);
    return files && add_units(units, files, patterns, places, opts, error) ? g_steal_pointer(&units)
                                                                           : NULL;
}
