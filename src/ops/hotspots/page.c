/* A page's study has folded its ranks, so a sampled run is read once more, by itself. The page
 * holds the latest runs of a few settings, and `serve` reads any other when it is asked to. */
#include "ops/hotspots/page.h"

#include "analysis/runs/keys.h"
#include "base/text.h"
#include "ops/hotspots/input.h"
#include "ops/inputs/study.h"
#include "report/questions.h"
#include "report/sampled/sampled.h"

enum { MAX_HELD = 8, MAX_HELD_BYTES = 1500 * 1000, MAX_LISTED = 2000, MAX_LABEL_KEYS = 4 };

typedef tr_source_options options;

const tr_option tr_source_section[] = {
    {"source", "DIR", "quote the hot lines of the source files below DIR", TR_OWN(source)},
    {0},
};

typedef struct {
    tr_request *request;
    const options *o;
    GPtrArray *runs; /* those that were sampled, the latest first */
} sampled;

typedef struct {
    tr_study *study;
    tr_hotspots *hotspots;
    GHashTable *sources;
} reading;

static void clear_reading(reading *one)
{
    g_clear_pointer(&one->sources, g_hash_table_unref);
    g_clear_pointer(&one->hotspots, tr_hotspots_free);
    g_clear_pointer(&one->study, tr_study_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reading, clear_reading)

static void free_sampled(void *data)
{
    g_ptr_array_unref(((sampled *)data)->runs);
    g_free(data);
}

/* A run of a study in memory, or of a saved one, has the path that it once was read from. */
static bool is_file_of_its_own(const tr_request *r, const tr_run *run)
{
    for (size_t i = 0; r->held->len == 0 && i < r->inputs->len; i++)
        if (g_str_has_prefix(run->path, r->inputs->pdata[i]))
            return true;
    return false;
}

/* What reading it notes has been noted the first time. */
static bool read_again(reading *out, const sampled *s, const tr_run *run, tr_notes *notes,
                       GError **error)
{
    g_autoptr(tr_notes) repeated = tr_notes_new();
    tr_request r = *s->request;
    r.notes = repeated;
    r.study.keep_ranks = true;
    g_autoptr(GPtrArray) file = g_ptr_array_new();
    g_ptr_array_add(file, run->path);
    out->study = tr_load_study(&r, is_file_of_its_own(&r, run) ? file : r.inputs, error);
    const tr_run *again = NULL;
    for (size_t i = 0; out->study && i < out->study->runs->len; i++)
        if (i == 0 || strcmp(tr_study_run(out->study, i)->path, run->path) == 0)
            again = tr_study_run(out->study, i);
    out->hotspots = again ? tr_hotspots_new(out->study, again, error) : NULL;
    if (out->hotspots)
        out->sources = s->o->source ? tr_read_sources_below(out->hotspots, s->o->source, notes)
                                    : g_hash_table_new(NULL, NULL);
    return out->hotspots;
}

/* Runs are asked for by their place in the page's list. */
static bool answer(tr_page *page, void *data, const tr_json *question, GError **error)
{
    const sampled *s = data;
    double place = tr_json_number_in(question, "run");
    if (!(place >= 0 && place < s->runs->len))
        return tr_fail(error, TR_ERROR_USAGE, "there is no such sampled run");
    g_auto(reading) one = {0};
    if (!read_again(&one, s, s->runs->pdata[(size_t)place], page->notes, error))
        return false;
    tr_put_sampled_run(page, one.hotspots, one.sources);
    return true;
}

static int latest_first(const void *left, const void *right)
{
    return strcmp(tr_run_date(*(const tr_run *const *)right),
                  tr_run_date(*(const tr_run *const *)left));
}

/* "threads=4", for each run: its first few settings that differ from another's. */
static GPtrArray *label_runs(const GPtrArray *runs)
{
    g_autoptr(GArray) keys = tr_varying_keys(runs);
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    for (size_t k = 0; k < keys->len && settings->len < MAX_LABEL_KEYS; k++)
        if (!tr_key_is_incidental(&g_array_index(keys, tr_key, k), runs))
            g_ptr_array_add(settings, (char *)g_array_index(keys, tr_key, k).name);
    GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < runs->len; i++) {
        GString *label = g_string_new(NULL);
        for (size_t k = 0; k < settings->len; k++)
            g_string_append_printf(label, "%s%s=%s", k > 0 ? ", " : "", (char *)settings->pdata[k],
                                   tr_meta_text(tr_run_meta(runs->pdata[i], settings->pdata[k])));
        g_ptr_array_add(labels, g_string_free(label, false));
    }
    return labels;
}

/* The end of its path, which stays when runs from other folders join the page. */
static char *link_name(const tr_run *run)
{
    g_autofree char *folder = g_path_get_dirname(run->path), *last = g_path_get_basename(folder),
                    *file = g_path_get_basename(run->path);
    return strchr(run->name, '/') ? g_strdup(run->name) : g_build_filename(last, file, NULL);
}

static void hold_run(tr_page *page, const sampled *s, size_t place, const char *label)
{
    const tr_run *run = s->runs->pdata[place];
    g_auto(reading) one = {0};
    g_autoptr(GError) cause = NULL;
    if (!read_again(&one, s, run, page->notes, &cause)) {
        tr_note(page->notes, "the page is without the functions of %s: %s", run->name,
                cause->message);
        return;
    }
    g_autofree char *name = link_name(run);
    if (place == 0)
        tr_describe_sampled_run(page, one.hotspots, name,
                                s->runs->len == 1 ? NULL
                                : *label          ? label
                                                  : "in the latest run");
    tr_json_open(&page->json, "held", '{');
    tr_put_sampled_run(page, one.hotspots, one.sources);
    tr_json_close(&page->json, '}');
}

static void put_runs(tr_page *page, const sampled *s)
{
    g_autoptr(GPtrArray) labels = label_runs(s->runs);
    g_autoptr(GHashTable) held = g_hash_table_new(g_str_hash, g_str_equal);
    size_t room = tr_page_room(page);
    tr_json_open(&page->json, "sampled", '[');
    for (size_t i = 0; i < s->runs->len; i++) {
        const tr_run *run = s->runs->pdata[i];
        g_autofree char *name = link_name(run);
        tr_json_open(&page->json, NULL, '{');
        tr_page_put_name(page, "name", name);
        tr_page_put_name(page, "label", labels->pdata[i]);
        tr_page_put_name(page, "date", tr_run_date(run));
        tr_json_put_flag(&page->json, "hasRanks", run->ranks > 1);
        if (g_hash_table_size(held) < (tr_page_is_served(page) ? 1 : MAX_HELD) &&
            room - tr_page_room(page) < MAX_HELD_BYTES && g_hash_table_add(held, labels->pdata[i]))
            hold_run(page, s, i, labels->pdata[i]);
        tr_json_close(&page->json, '}');
    }
    tr_json_close(&page->json, ']');
}

void tr_add_sampled_runs(tr_page *page, tr_request *r, const tr_study *study, const options *o)
{
    sampled *s = g_new(sampled, 1);
    *s = (sampled){r, o, g_ptr_array_new()};
    for (size_t i = study->runs->len; i-- > 0;)
        if (tr_study_run(study, i)->code)
            g_ptr_array_add(s->runs, (tr_run *)tr_study_run(study, i));
    g_ptr_array_sort(s->runs, latest_first);
    if (s->runs->len > MAX_LISTED) {
        tr_note(page->notes, "the Functions view lists the latest %d of %u sampled runs",
                MAX_LISTED, s->runs->len);
        g_ptr_array_set_size(s->runs, MAX_LISTED);
    }
    if (s->runs->len > 0)
        put_runs(page, s);
    if (tr_page_is_served(page))
        tr_page_offer(page, "sampled", answer, s, free_sampled);
    else
        free_sampled(s);
}
