/* A setup is spelt KEY, VALUE, ...; a layout as items of three texts: "r", the parent's number
 * from 1 and the name for a region; three digits, the unit and the name for a gauge. */
#include "data/history/ledger.h"

#include "base/number.h"
#include "base/secrets.h"
#include "base/text.h"

static void free_setup(tr_setup *setup)
{
    g_bytes_unref(setup->spelling);
    tr_run_free(setup->run);
    g_free(setup);
}

static void free_layout(tr_layout *layout)
{
    g_bytes_unref(layout->spelling);
    g_array_unref(layout->gauges);
    g_array_unref(layout->regions);
    g_free(layout);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_layout, free_layout)

static void clear_failure(void *failure)
{
    g_free(((tr_failure *)failure)->ending);
}

tr_ledger *tr_ledger_new(void)
{
    tr_ledger ledger = {
        .entries = g_array_new(false, false, sizeof(tr_entry)),
        .failures = g_array_new(false, false, sizeof(tr_failure)),
        .numbers = g_array_new(false, false, sizeof(double)),
        .setups = g_ptr_array_new_with_free_func((GDestroyNotify)free_setup),
        .tree = tr_tree_new(),
        .setup_index =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .layout_index =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, NULL, (GDestroyNotify)free_layout),
        .git_log = g_string_new(NULL),
        .texts = g_string_chunk_new(4096),
        .draft = {g_string_new(NULL), g_string_new(NULL),
                  g_array_new(false, false, sizeof(double))},
    };
    g_array_set_clear_func(ledger.failures, clear_failure);
    return g_memdup2(&ledger, sizeof ledger);
}

void tr_ledger_free(tr_ledger *ledger)
{
    g_array_unref(ledger->entries);
    g_array_unref(ledger->failures);
    g_array_unref(ledger->numbers);
    g_hash_table_unref(ledger->setup_index);
    g_hash_table_unref(ledger->layout_index);
    g_ptr_array_unref(ledger->setups);
    tr_tree_free(ledger->tree);
    g_string_free(ledger->git_log, true);
    g_string_chunk_free(ledger->texts);
    g_string_free(ledger->draft.setup, true);
    g_string_free(ledger->draft.layout, true);
    g_array_unref(ledger->draft.numbers);
    g_free(ledger);
}

static void spell(GString *spelling, const char *text)
{
    g_string_append_len(spelling, text, (gssize)strlen(text) + 1);
}

void tr_draft_setting(tr_ledger *ledger, const char *key, const char *value)
{
    if (value && *value) {
        spell(ledger->draft.setup, key);
        spell(ledger->draft.setup, value);
    }
}

void tr_draft_region(tr_ledger *ledger, tr_node parent, const char *name)
{
    spell(ledger->draft.layout, "r");
    spell(ledger->draft.layout, tr_number_exact(parent == TR_NO_NODE ? 0 : parent + 1).text);
    spell(ledger->draft.layout, name);
}

void tr_draft_gauge(tr_ledger *ledger, tr_gauge gauge, double whole, const double *by_region,
                    size_t regions)
{
    double seconds = gauge.unit ? tr_unit_seconds(gauge.unit) : 0;
    spell(ledger->draft.layout, (char[]){(char)('0' + gauge.better), (char)('0' + (regions > 0)),
                                         (char)('0' + gauge.is_minor), '\0'});
    spell(ledger->draft.layout, seconds > 0 ? "s" : gauge.unit ? gauge.unit : "");
    spell(ledger->draft.layout, gauge.name);
    for (size_t i = 0; i <= regions; i++) {
        double value = i == 0 ? whole : by_region[i - 1];
        value = seconds <= 0 ? value : seconds < 1 ? value / round(1 / seconds) : value * seconds;
        g_array_append_vals(ledger->draft.numbers, &(double){isfinite(value) ? value : NAN}, 1);
    }
}

bool tr_draft_commit(tr_ledger *ledger, tr_stamp stamp, GError **error)
{
    GString *setup = ledger->draft.setup, *layout = ledger->draft.layout;
    tr_entry entry = {stamp, tr_ledger_setup(ledger, (tr_str){setup->str, setup->len}),
                      tr_ledger_layout(ledger, (tr_str){layout->str, layout->len}, error)};
    if (entry.layout)
        tr_ledger_add(ledger, entry, ledger->draft.numbers->data);
    g_string_truncate(setup, 0);
    g_string_truncate(layout, 0);
    g_array_set_size(ledger->draft.numbers, 0);
    return entry.layout;
}

void tr_draft_failure(tr_ledger *ledger, char *ending)
{
    GString *setup = ledger->draft.setup;
    tr_failure failure = {tr_ledger_setup(ledger, (tr_str){setup->str, setup->len}),
                          ledger->source};
    failure.ending = ending;
    g_array_append_val(ledger->failures, failure);
    g_string_truncate(setup, 0);
}

/* The first line that reports an error, or else the last with any words. What make and mpirun print
 * after an error does not say what it was. */
static const char *find_cause(char **lines)
{
    static GRegex *errors, *words;
    const char *last = "";
    for (char **line = lines; *line; line++) {
        g_strstrip(*line);
        if (tr_text_matches(&errors, "(^|: )(fatal )?error( on proc \\d+)?: +[^-\\d. ]", *line))
            return *line;
        last = tr_text_matches(&words, "[^-=_ ]", *line) ? *line : last;
    }
    return last;
}

char *tr_describe_ending(bool is_timeout, double exit_status, double signal, const char *output)
{
    enum { LONGEST = 200 };
    GString *text = g_string_new(is_timeout ? "timed out" : "failed");
    if (!is_timeout && signal > 0)
        g_string_printf(text, "was ended by signal %.0f", signal);
    else if (!is_timeout && exit_status > 0)
        g_string_printf(text, "exited with %.0f", exit_status);
    g_autofree char *all = tr_redact(output ? output : "");
    g_auto(GStrv) lines = g_strsplit(all, "\n", -1);
    g_autofree char *line = tr_text_shorten(find_cause(lines), LONGEST);
    if (*line && !is_timeout)
        g_string_append_printf(text, ": %s", line);
    return g_string_free(text, false);
}

static void *look_up(GHashTable *index, tr_str spelling)
{
    g_autoptr(GBytes) key = g_bytes_new_static(spelling.at, spelling.size);
    return g_hash_table_lookup(index, key);
}

/* The next `count` texts of a spelling; false if it has fewer. */
static bool take_texts(tr_str *rest, const char **texts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (rest->size == 0 || rest->at[rest->size - 1] != '\0')
            return false;
        texts[i] = tr_str_take_until(rest, '\0').at;
    }
    return true;
}

static tr_setup *find_or_add_setup(tr_ledger *ledger, tr_str spelling)
{
    tr_setup *setup = look_up(ledger->setup_index, spelling);
    if (setup)
        return setup;
    setup = g_new(tr_setup, 1);
    *setup = (tr_setup){g_bytes_new(spelling.at, spelling.size), tr_run_new("", "history"),
                        ledger->setups->len};
    tr_metadata_add(&setup->run->metadata, TR_BENCHMARK, "benchmark", false);
    for (const char *pair[2]; take_texts(&spelling, pair, 2);)
        tr_metadata_add_written(&setup->run->metadata, pair[0], pair[1]);
    tr_metadata_seal(&setup->run->metadata);
    g_ptr_array_add(ledger->setups, setup);
    g_hash_table_insert(ledger->setup_index, g_bytes_ref(setup->spelling), setup);
    return setup;
}

/* Spellings that differ only in their secrets lead to one setup, which has none. */
const tr_setup *tr_ledger_setup(tr_ledger *ledger, tr_str spelling)
{
    tr_setup *setup = look_up(ledger->setup_index, spelling);
    if (setup)
        return setup;
    g_autoptr(GString) clean = g_string_new(NULL);
    tr_str rest = spelling;
    for (const char *pair[2]; take_texts(&rest, pair, 2);) {
        g_autofree char *key = tr_redact(pair[0]),
                        *value = tr_redact_setting(NULL, tr_name_as_label(pair[0]), pair[1]);
        spell(clean, key);
        spell(clean, value);
    }
    setup = find_or_add_setup(ledger, (tr_str){clean->str, clean->len});
    g_hash_table_insert(ledger->setup_index, g_bytes_new(spelling.at, spelling.size), setup);
    return setup;
}

static bool add_item(tr_ledger *ledger, tr_layout *layout, const char *const *item, GError **error)
{
    if (strspn(item[0], "012") == 3) {
        tr_gauge gauge = {g_intern_string(item[2]), g_intern_string(item[1]), item[0][0] - '0',
                          item[0][1] == '1', item[0][2] == '1'};
        g_array_append_val(layout->gauges, gauge);
        layout->size += 1 + (gauge.has_regions ? layout->regions->len : 0);
        return true;
    }
    size_t parent = g_ascii_strtoull(item[1], NULL, 10);
    if (parent > layout->regions->len || layout->gauges->len > 0)
        return tr_fail(error, TR_ERROR_INPUT, "a region comes before its parent");
    tr_node node = tr_tree_child(ledger->tree,
                                 parent == 0 ? TR_NO_NODE
                                             : g_array_index(layout->regions, tr_node, parent - 1),
                                 tr_str_of(item[2]), error);
    g_array_append_val(layout->regions, node);
    return node != TR_NO_NODE;
}

const tr_layout *tr_ledger_layout(tr_ledger *ledger, tr_str spelling, GError **error)
{
    const tr_layout *known = look_up(ledger->layout_index, spelling);
    if (known)
        return known;
    g_autoptr(tr_layout) layout = g_new(tr_layout, 1);
    *layout = (tr_layout){g_bytes_new(spelling.at, spelling.size),
                          g_array_new(false, false, sizeof(tr_gauge)),
                          g_array_new(false, false, sizeof(tr_node))};
    for (const char *item[3]; take_texts(&spelling, item, 3);)
        if (!add_item(ledger, layout, item, error))
            return NULL;
    g_hash_table_insert(ledger->layout_index, layout->spelling, layout);
    return g_steal_pointer(&layout);
}

static const char *keep(tr_ledger *ledger, const char *text)
{
    return text ? g_string_chunk_insert_const(ledger->texts, text) : NULL;
}

void tr_ledger_add(tr_ledger *ledger, tr_entry entry, const void *numbers)
{
    entry.stamp.commit = keep(ledger, entry.stamp.commit);
    entry.stamp.parents = keep(ledger, entry.stamp.parents);
    entry.stamp.warnings = keep(ledger, entry.stamp.warnings);
    entry.first = ledger->numbers->len;
    entry.source = (uint32_t)ledger->source;
    g_array_append_vals(ledger->numbers, numbers, (guint)entry.layout->size);
    g_array_append_val(ledger->entries, entry);
}

const double *tr_entry_numbers(const tr_ledger *ledger, const tr_entry *entry, size_t gauge)
{
    size_t at = entry->first;
    for (size_t g = 0; g < gauge; g++)
        at +=
            1 + (tr_layout_gauge(entry->layout, g)->has_regions ? entry->layout->regions->len : 0);
    return &g_array_index(ledger->numbers, double, at);
}
