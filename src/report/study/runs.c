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
static void put_key(const tr_study_report *r, const tr_key *key, bool is_setting)
{
    tr_json_writer *w = &r->page->json;
    const GPtrArray *runs = r->study->runs, *values = key->values;
    tr_json_open(w, NULL, '{');
    tr_page_put_name(r->page, "name", key->name);
    tr_json_put_flag(w, "setting", is_setting);
    tr_json_put_flag(w, "lacking", !values->pdata[values->len - 1]);
    tr_json_open(w, "values", '[');
    for (size_t v = 0; v < values->len; v++)
        tr_page_put_name(r->page, NULL, tr_meta_text(values->pdata[v]));
    tr_json_close(w, ']');
    g_autofree uint32_t *codes = g_new(uint32_t, runs->len);
    for (size_t i = 0; i < runs->len; i++) {
        const tr_meta *value = tr_run_meta(runs->pdata[i], key->name);
        void **found = bsearch(&value, values->pdata, values->len, sizeof(void *), by_value);
        codes[i] = (uint32_t)(found - values->pdata);
    }
    tr_page_put_indices(r->page, "codes", codes, runs->len);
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

static key_role role_of(const tr_study_report *r, const tr_key *key, const GPtrArray *grouping)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)grouping, key->name, g_str_equal, NULL)
               ? GROUPING
           : tr_key_is_incidental(key, r->study->runs) ? INCIDENTAL
                                                       : SETTING;
}

static void put_varying_keys(const tr_study_report *r, const GPtrArray *grouping)
{
    g_autoptr(GArray) keys = tr_varying_keys(r->study->runs);
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    size_t room = MAX_BYTES;
    tr_json_open(&r->page->json, "keys", '[');
    for (key_role role = GROUPING; role <= INCIDENTAL; role++) {
        for (size_t k = 0; k < keys->len; k++) {
            const tr_key *key = &g_array_index(keys, tr_key, k);
            if (role_of(r, key, grouping) != role)
                continue;
            size_t bytes = bytes_of(key, r->study->runs->len);
            if (bytes > room) {
                g_ptr_array_add(left_out, (char *)key->name);
                continue;
            }
            put_key(r, key, role != INCIDENTAL);
            room -= bytes;
        }
    }
    tr_json_close(&r->page->json, ']');
    g_autofree char *list = tr_text_list(left_out, 5);
    if (left_out->len > 0)
        tr_note(r->page->notes, "the page has no room for the metadata %s", list);
}

void tr_report_runs(const tr_study_report *r)
{
    tr_json_writer *w = &r->page->json;
    tr_json_open(w, "runs", '[');
    for (size_t i = 0; i < r->study->runs->len; i++) {
        g_autofree char *name = tr_text_shorten(tr_study_run(r->study, i)->name,
                                                MAX(MAX_BYTES / 2 / r->study->runs->len, 24));
        tr_page_put_name(r->page, NULL, name);
    }
    tr_json_close(w, ']');

    g_autoptr(GPtrArray) grouping =
        g_ptr_array_copy((GPtrArray *)r->opts.sweep.group_by, NULL, NULL);
    g_ptr_array_extend(grouping, (GPtrArray *)r->opts.sweep.x_keys, NULL, NULL);
    put_varying_keys(r, grouping);
    tr_page_put_names(r->page, "grouping", grouping);

    g_autoptr(tr_table) shared = tr_shared_metadata_table(r->study);
    if (tr_table_rows(shared) > MAX_SHARED_KEYS) {
        tr_note(r->page->notes, "the page lists the first %d of the keys that all runs share",
                MAX_SHARED_KEYS);
        tr_table_truncate(shared, MAX_SHARED_KEYS);
    }
    tr_page_put_table(r->page, "shared", shared);

    g_autoptr(tr_table) runs = tr_runs_table(r->study);
    tr_page_heading(r->page, "Runs");
    tr_page_table(r->page, "The runs, and the settings in which they differ", runs);
}
