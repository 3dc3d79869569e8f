#include "store/pack.h"

#include "base/date.h"
#include "base/json_writer.h"
#include "base/number.h"
#include "base/secrets_json.h"
#include "formats/checkout.h"
#include "formats/json_profile.h"
#include "formats/results/import.h"
#include "formats/results/own.h"
#include "store/store.h"

typedef struct {
    const tr_ledger *ledger;
    tr_metadata given;
    tr_checkout checkout; /* the one here, or else the commit that the user named */
    bool is_given;
    double now;
    GArray *files;
} packer;

static void clear_packer(packer *p)
{
    tr_metadata_clear(&p->given);
    tr_checkout_clear(&p->checkout);
    g_clear_pointer(&p->files, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(packer, clear_packer)

static bool is_circumstance(const char *key)
{
    return g_strv_contains((const char *[]){"added", "committed", "depth", "parents", NULL}, key);
}

/* A hash of what a document says, however it is laid out, and whenever and wherever it was added.
 */
static char *identify(const tr_json *root)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    TR_JSON_EACH (key, root) {
        for (const tr_json *at = key; !is_circumstance(key->string) && at < tr_json_next(key + 1);
             at++) {
            tr_digits digits = tr_number_exact(
                at->type >= TR_JSON_ARRAY                                ? at->items.count
                : at->type == TR_JSON_NULL || at->type == TR_JSON_STRING ? 0
                                                                         : at->number);
            const char *text = at->type == TR_JSON_STRING ? at->string : digits.text;
            g_checksum_update(sum, &(guchar){"0bnsao"[at->type]}, 1);
            g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
        }
    }
    return g_strndup(g_checksum_get_string(sum), 32);
}

static const char *machine_of(const packer *p, const tr_entry *entry)
{
    const tr_meta *given = tr_metadata_get(&p->given, TR_MACHINE);
    return given ? given->text : tr_setup_get(entry->setup, TR_MACHINE);
}

/* A record that still had its secrets also has a hash of them, from which a weak one could be
 * guessed. Only a sweep that resumes needs that hash. */
static void redact(GString *text)
{
    g_auto(GStrv) environment = g_get_environ();
    if (!tr_redact_json_text(text, environment))
        return;
    g_autoptr(tr_json_doc) doc = tr_json_parse_string(text, "", NULL);
    const tr_json *key = doc ? tr_json_get(tr_json_root(doc), "key", TR_JSON_STRING) : NULL;
    char *digits = key ? text->str + key->offset + 1 : NULL;
    if (digits)
        memset(digits, '0', strspn(digits, "0123456789abcdef"));
}

/* Takes over `text`. */
static bool add_file(packer *p, GString *text, const tr_entry *entry, GError **error)
{
    redact(text);
    g_autoptr(tr_json_doc) doc = tr_json_parse_string(text, "the results", error);
    g_autofree char *name = doc ? identify(tr_json_root(doc)) : NULL;
    g_autofree char *machine =
        tr_store_name(machine_of(p, entry) ? machine_of(p, entry) : "unknown");
    tr_store_file file = {
        g_strdup_printf(TR_STORE_RESULTS "/%s/%.7s/%s.json", machine,
                        tr_format_date(isnan(entry->stamp.date) ? p->now : entry->stamp.date).text,
                        name ? name : ""),
        g_string_free_to_bytes(text)};
    g_array_append_val(p->files, file);
    return doc;
}

static void put_date(tr_json_writer *w, const char *key, double date)
{
    tr_json_put_text(w, key, isnan(date) ? NULL : tr_format_date(date).text);
}

static void put_settings(tr_json_writer *w, const tr_metadata *own, const tr_metadata *given)
{
    tr_json_open_flat(w, "settings", '{');
    for (const tr_metadata *from = own ? own : given; from; from = from == given ? NULL : given)
        for (size_t i = 0; i < from->entries->len; i++) {
            const tr_meta *meta = &g_array_index(from->entries, tr_meta, i);
            if (from == given || !tr_metadata_get(given, meta->key))
                tr_json_put_text(w, meta->key, meta->text);
        }
    tr_json_close(w, '}');
}

/* What the user says of a record goes under a key of its own, before the closing brace. */
static bool pack_record(packer *p, const tr_original *original, GError **error)
{
    const tr_entry *entry = tr_ledger_entry(p->ledger, original->entry);
    if (!entry->stamp.commit && !p->is_given)
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s was not run in a repository; name its commit with --commit",
                       original->path);
    tr_str whole;
    g_autoptr(tr_stream) in = tr_stream_open(original->path, NULL, error);
    g_autoptr(tr_json_doc) doc = in && tr_stream_rest(in, &whole, error)
                                     ? tr_json_parse(whole, original->path, error)
                                     : NULL;
    bool is_labelled = p->is_given || p->given.entries->len > 0;
    if (!doc)
        return false;
    if (is_labelled && tr_json_get(tr_json_root(doc), "history", TR_JSON_OBJECT))
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s was labelled when it was first stored, and cannot be again",
                       original->path);
    whole = tr_str_trim(whole);
    whole = is_labelled ? tr_str_trim((tr_str){whole.at, whole.size - 1}) : whole;
    tr_json_writer *w =
        &(tr_json_writer){.out = g_string_new_len(whole.at, (gssize)whole.size), .depth = 1};
    if (is_labelled) {
        tr_json_open(w, "history", '{');
        if (p->is_given)
            tr_describe_commit(&p->checkout, w);
        put_settings(w, NULL, &p->given);
        tr_json_close(w, '}');
        tr_json_close(w, '}');
    } else {
        g_string_append_c(w->out, '\n');
    }
    return add_file(p, w->out, entry, error);
}

static void put_regions(tr_json_writer *w, const tr_tree *tree, const GArray *regions)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    tr_json_open(w, "regions", '[');
    for (guint r = 0; r < regions->len; r++) {
        tr_node node = g_array_index(regions, tr_node, r), parent = tree->parent[node];
        g_hash_table_insert(places, GUINT_TO_POINTER(node), GUINT_TO_POINTER(r));
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_text(w, "name", tree->name[node]);
        tr_json_put_number(w, "parent",
                           parent == TR_NO_NODE ? NAN
                                                : (double)GPOINTER_TO_UINT(g_hash_table_lookup(
                                                      places, GUINT_TO_POINTER(parent))));
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

static void put_result(tr_json_writer *w, const packer *p, const tr_entry *entry)
{
    const tr_layout *layout = entry->layout;
    (layout->size > 3 ? tr_json_open : tr_json_open_flat)(w, NULL, '{');
    put_settings(w, &entry->setup->run->metadata, &p->given);
    if (layout->regions->len > 0)
        put_regions(w, p->ledger->tree, layout->regions);
    tr_json_open(w, "metrics", '[');
    for (size_t g = 0; g < layout->gauges->len; g++) {
        const tr_gauge *gauge = tr_layout_gauge(layout, g);
        const double *numbers = tr_entry_numbers(p->ledger, entry, g);
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_text(w, "name", gauge->name);
        tr_json_put_text(w, "unit", gauge->unit);
        tr_json_put_text(w, "better", TR_BETTER_WORDS[gauge->better]);
        if (gauge->is_minor)
            tr_json_put_flag(w, "minor", true);
        tr_json_put_number(w, "value", numbers[0]);
        if (gauge->has_regions) {
            tr_json_open(w, "regions", '[');
            for (size_t r = 0; r < layout->regions->len; r++)
                tr_json_put_number(w, NULL, numbers[1 + r]);
            tr_json_close(w, ']');
        }
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
    tr_json_close(w, '}');
}

static bool pack_batch(packer *p, const GPtrArray *entries, tr_notes *notes, GError **error)
{
    const tr_entry *first = entries->pdata[0];
    bool has_own = first->stamp.commit && !p->is_given;
    if (!has_own && !p->checkout.commit)
        return tr_fail(error, TR_ERROR_USAGE,
                       "the results do not name their commit, and this is no repository; give it "
                       "with --commit");
    if (!has_own && !p->is_given)
        tr_note(notes, "results that name no commit count for %.10s, which is checked out here",
                p->checkout.commit);
    tr_json_writer *w = &(tr_json_writer){.out = g_string_new(NULL)};
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "format", TR_RESULTS_FORMAT);
    tr_json_put_number(w, "version", TR_RESULTS_VERSION);
    g_auto(GStrv) parents = first->stamp.parents ? g_strsplit(first->stamp.parents, " ", -1) : NULL;
    tr_checkout own = {(char *)first->stamp.commit, .lineage = first->stamp.lineage,
                       .parents = parents};
    tr_describe_commit(has_own ? &own : &p->checkout, w);
    put_date(w, "date", first->stamp.date);
    put_date(w, "added", p->now);
    if (!has_own && !p->is_given && (p->checkout.dirty || !isnan(p->checkout.pull_request)))
        tr_json_put_flag(w, "provisional", true);
    tr_json_open(w, "results", '[');
    for (size_t e = 0; e < entries->len; e++)
        put_result(w, p, entries->pdata[e]);
    tr_json_close(w, ']');
    tr_json_close(w, '}');
    return add_file(p, w->out, first, error);
}

/* Inputs share no file, so that each gets the same names whatever it is added with. */
static bool pack_others(packer *p, const bool *is_packed, tr_notes *notes, GError **error)
{
    g_autoptr(GHashTable) index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) batches =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t e = 0; e < p->ledger->entries->len; e++) {
        const tr_entry *entry = tr_ledger_entry(p->ledger, e);
        if (is_packed[e])
            continue;
        g_autofree char *key = g_strdup_printf(
            "%u %p %.0f %s", entry->source, (const void *)entry->stamp.commit,
            floor(entry->stamp.date), machine_of(p, entry) ? machine_of(p, entry) : "");
        if (!g_hash_table_contains(index, key)) {
            g_ptr_array_add(batches, g_ptr_array_new());
            g_hash_table_insert(index, g_strdup(key), batches->pdata[batches->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(index, key), (tr_entry *)entry);
    }
    for (size_t b = 0; b < batches->len; b++)
        if (!pack_batch(p, batches->pdata[b], notes, error))
            return false;
    return true;
}

static bool take_labels(packer *p, const tr_labels *labels, GError **error)
{
    for (size_t i = 0; labels->settings && i < labels->settings->len; i++) {
        g_auto(GStrv) pair = g_strsplit(labels->settings->pdata[i], "=", 2);
        if (!pair[0] || !*pair[0] || !pair[1] || !*pair[1])
            return tr_fail(error, TR_ERROR_USAGE, "'%s' is not KEY=VALUE",
                           (char *)labels->settings->pdata[i]);
        tr_metadata_add_written(&p->given, pair[0], pair[1]);
    }
    tr_metadata_seal(&p->given);
    p->is_given = labels->commit && *labels->commit;
    p->checkout = p->is_given ? tr_checkout_of(labels->commit) : tr_checkout_here();
    if (p->is_given && !p->checkout.commit)
        p->checkout.commit = g_strdup(labels->commit);
    return true;
}

GArray *tr_pack_results(const tr_ledger *ledger, const GArray *originals, const tr_labels *labels,
                        tr_notes *notes, GError **error)
{
    g_auto(packer) p = {ledger, .now = (double)time(NULL), .files = tr_store_files_new()};
    g_autofree bool *is_packed = g_new0(bool, ledger->entries->len + 1);
    tr_metadata_init(&p.given);
    bool ok = take_labels(&p, labels, error);
    for (size_t i = 0; ok && i < originals->len; i++) {
        is_packed[g_array_index(originals, tr_original, i).entry] = true;
        ok = pack_record(&p, &g_array_index(originals, tr_original, i), error);
    }
    return ok && pack_others(&p, is_packed, notes, error) ? g_steal_pointer(&p.files) : NULL;
}
