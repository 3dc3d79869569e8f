/* The runs and their metadata, by which the script filters and groups them. */
#include "analysis/runs/keys.h"
#include "analysis/runs/overview.h"
#include "base/text.h"
#include "report/study/parts.h"

enum { MAX_BYTES = 1000 * 1000, MAX_SHARED_KEYS = 300 };

static int by_value(const void *key, const void *item)
{
    return tr_meta_compare(*(const tr_meta *const *)key, *(const tr_meta *const *)item);
}

/* Its values in order, and each run's index among them. */
static void put_key(const tr_study_part *part, tr_page *page, const tr_key *key, bool is_setting)
{
    tr_json_writer *w = &page->json;
    const GPtrArray *runs = part->study->runs, *values = key->values;
    const tr_meta *last = values->pdata[values->len - 1]; /* numbers come first */
    tr_json_open(w, NULL, '{');
    tr_page_put_name(page, "name", key->name);
    tr_json_put_flag(w, "setting", is_setting);
    tr_json_put_flag(w, "lacking", !last);
    tr_json_put_flag(w, "numeric", last && !isnan(last->number));
    tr_json_open(w, "values", '[');
    for (size_t v = 0; v < values->len; v++)
        tr_page_put_name(page, NULL, tr_meta_text(values->pdata[v]));
    tr_json_close(w, ']');
    g_autofree uint32_t *codes = g_new(uint32_t, runs->len);
    for (size_t i = 0; i < runs->len; i++) {
        const tr_meta *value = tr_run_meta(runs->pdata[i], key->name);
        void **found = bsearch(&value, values->pdata, values->len, sizeof(void *), by_value);
        codes[i] = (uint32_t)(found - values->pdata);
    }
    tr_page_put_indices(page, "codes", codes, runs->len);
    tr_json_close(w, '}');
}

static size_t bytes_of(const tr_key *key, size_t runs)
{
    size_t bytes = runs * sizeof(uint32_t) + strlen(key->name) + 80;
    for (size_t v = 0; v < key->values->len; v++)
        bytes += tr_page_name_bytes(tr_meta_text(key->values->pdata[v]));
    return bytes;
}

typedef enum { GROUPING, SETTING, INCIDENTAL } key_role;

static key_role role_of(const tr_study_part *part, const tr_key *key)
{
    return tr_lists_key(part->grouping, key->name)        ? GROUPING
           : tr_key_is_incidental(key, part->study->runs) ? INCIDENTAL
                                                          : SETTING;
}

static void put_varying_keys(tr_study_part *part, tr_page *page)
{
    g_autoptr(GArray) keys = tr_varying_keys(part->study->runs);
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    size_t room = MAX_BYTES;
    tr_json_open(&page->json, "keys", '[');
    for (key_role role = GROUPING; role <= INCIDENTAL; role++) {
        for (size_t k = 0; k < keys->len; k++) {
            const tr_key *key = &g_array_index(keys, tr_key, k);
            if (role_of(part, key) != role)
                continue;
            size_t bytes = bytes_of(key, part->study->runs->len);
            if (bytes > room && role != GROUPING) {
                g_ptr_array_add(left_out, (char *)key->name);
                continue;
            }
            put_key(part, page, key, role != INCIDENTAL);
            g_ptr_array_add(part->keys, (char *)key->name);
            room -= MIN(bytes, room);
        }
    }
    tr_json_close(&page->json, ']');
    g_autofree char *list = tr_text_list(left_out, 5);
    if (left_out->len > 0)
        tr_note(page->notes, "the page has no room for the metadata %s", list);
}

/* The folder above the runs' names. With it, a link still finds a run when runs from elsewhere have
 * been added, and all names have become longer. */
static void put_folder(const tr_run *run, tr_page *page)
{
    size_t size =
        g_str_has_suffix(run->path, run->name) ? strlen(run->path) - strlen(run->name) : 0;
    g_autofree char *path = g_strndup(run->path, size), *folder = g_path_get_basename(path);
    tr_page_put_name(page, "folder", strspn(folder, "./") < strlen(folder) ? folder : NULL);
}

void tr_put_metadata(tr_study_part *part, tr_page *page)
{
    tr_json_writer *w = &page->json;
    put_folder(tr_study_run(part->study, 0), page);
    tr_json_open(w, "runs", '[');
    for (size_t i = 0; i < part->study->runs->len; i++) {
        g_autofree char *name = tr_text_shorten(tr_study_run(part->study, i)->name,
                                                MAX(MAX_BYTES / 2 / part->study->runs->len, 24));
        tr_page_put_name(page, NULL, name);
    }
    tr_json_close(w, ']');

    put_varying_keys(part, page);
    tr_page_put_names(page, "grouping", part->grouping);
    tr_page_put_names(page, "xKeys", part->x_keys);

    g_autoptr(tr_table) shared = tr_shared_metadata_table(part->study);
    if (tr_table_rows(shared) > MAX_SHARED_KEYS) {
        tr_note(page->notes, "the page lists the first %d of the keys that all runs share",
                MAX_SHARED_KEYS);
        tr_table_truncate(shared, MAX_SHARED_KEYS);
    }
    tr_page_put_table(page, "shared", shared);
}

void tr_add_plain_runs(const tr_study_part *part, tr_page *page)
{
    g_autoptr(tr_table) runs = tr_runs_table(part->study);
    tr_page_heading(page, "Runs");
    tr_page_table(page, "The runs, and the settings in which they differ", runs);
}
