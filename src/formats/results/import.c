#include "formats/results/import.h"

#include "base/date.h"
#include "base/text.h"
#include "formats/find.h"
#include "formats/log/log.h"
#include "formats/profile/load.h"
#include "formats/results/importers.h"

void tr_draft_settings(tr_ledger *ledger, const tr_json_doc *doc, const tr_json *object,
                       const char *prefix)
{
    if (!object)
        return;
    TR_JSON_EACH (key, object) {
        if (key[1].type == TR_JSON_NULL || key[1].type >= TR_JSON_ARRAY)
            continue;
        g_autofree char *full = g_strconcat(prefix, key->string, NULL),
                        *text = tr_str_dup(tr_json_text(doc, key + 1));
        tr_draft_setting(ledger, full, text);
    }
}

char *tr_json_joined_in(const tr_json *object, const char *key, const char *separator)
{
    const tr_json *list = tr_json_get(object, key, TR_JSON_ARRAY);
    if (!list)
        return NULL;
    GString *text = g_string_new(NULL);
    TR_JSON_EACH (item, list)
        if (item->type == TR_JSON_STRING)
            g_string_append(g_string_append(text, text->len > 0 ? separator : ""), item->string);
    return g_string_free(text, false);
}

double tr_json_date_in(const tr_json *object, const char *key)
{
    const char *text = tr_json_string_in(object, key);
    return text ? tr_parse_date(text, TR_ORDER_UNKNOWN) : NAN;
}

tr_gauge tr_guess_gauge(const char *name, const char *unit)
{
    tr_meaning meaning = tr_meaning_of(name, unit);
    /* What a history follows under the name of a size is that of a binary or a file. */
    return (tr_gauge){name, unit ? unit : "",
                      meaning.category == TR_CATEGORY_SIZE ? TR_BETTER_LOWER : meaning.better};
}

static bool sniff_record(const char *path, tr_str head)
{
    return tr_reader_record.sniff(path, head);
}

const tr_reader tr_reader_recorded_results = {
    .holds = "a run record", .sniff = sniff_record, .import = tr_import_record};

/* Sets `*importer` to NULL, and succeeds, if the file is for the readers of profiles. */
static bool import_file(tr_ledger *ledger, const char *path, const tr_reader **importer,
                        tr_notes *notes, GError **error)
{
    g_autoptr(GPtrArray) runs = tr_runs_new();
    tr_source source = {.path = path,
                        .opts = &(tr_read_opts){.table.decimal_mark = ledger->loader.decimal_mark},
                        .runs = runs,
                        .notes = notes,
                        .format = "record"};
    ledger->source++;
    bool ok = tr_source_open(&source, path, error);
    *importer = ok ? tr_find_reader(TR_READS_RESULTS, path, tr_stream_head(source.in), true) : NULL;
    ok = ok && (!*importer || (*importer)->import(ledger, &source, error));
    tr_source_close(&source);
    return ok;
}

bool tr_import_stored(tr_ledger *ledger, const char *path, GError **error)
{
    const tr_reader *importer = NULL;
    return import_file(ledger, path, &importer, NULL, error) &&
           (importer ||
            tr_fail(error, TR_ERROR_INPUT, "%s: not a run record or a file of results", path));
}

/* Profiles may be made of many files, so their readers get the path as the user gave it. */
static bool import_profiles(tr_ledger *ledger, const char *path, const GPtrArray *rest,
                            bool are_all, tr_notes *notes, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) whole = g_ptr_array_new();
    g_ptr_array_add(whole, (char *)path);
    GPtrArray *runs = !are_all ? tr_load((const char *const *)rest->pdata, rest->len,
                                         &(tr_load_opts){.are_guesses = true}, NULL, &failure)
                      : ledger->loader.load
                          ? ledger->loader.load(ledger->loader.data, whole, notes, &failure)
                          : tr_load(&path, 1, &(tr_load_opts){0}, notes, &failure);
    for (guint i = runs && !are_all ? runs->len : 0; i-- > 0;)
        if (tr_run_is_logged(runs->pdata[i])) /* beside results, a log is of the same run */
            g_ptr_array_remove_index(runs, i);
    if (runs)
        return tr_import_profiles(ledger, runs, error);
    if (!are_all && failure->code == TR_ERROR_FOREIGN)
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

bool tr_import(tr_ledger *ledger, const char *path, GArray *originals, tr_notes *notes,
               GError **error)
{
    g_autoptr(GArray) files = tr_find_files(&path, 1, NULL, error);
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    size_t failed_runs = 0;
    for (size_t f = 0; files && f < files->len; f++) {
        char *file = g_array_index(files, tr_found, f).path;
        g_autoptr(GError) failure = NULL;
        const tr_reader *importer = NULL;
        if (import_file(ledger, file, &importer, notes, &failure)) {
            if (!importer)
                g_ptr_array_add(rest, file);
            if (originals && importer == &tr_reader_recorded_results)
                g_array_append_vals(originals,
                                    &(tr_original){ledger->entries->len - 1, g_strdup(file)}, 1);
        } else if (g_error_matches(failure, TR_ERROR, TR_ERROR_FAILED_RUN)) {
            failed_runs++;
        } else {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
    }
    if (failed_runs > 0)
        tr_note(notes, "left out %zu failed run%s of %s", failed_runs, tr_plural(failed_runs),
                path);
    return files && ((rest->len == 0 && files->len > 0) ||
                     import_profiles(ledger, path, rest, rest->len == files->len, notes, error));
}
