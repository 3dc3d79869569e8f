#include "data/profile/meta.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/secrets.h"
#include "base/text.h"

static void clear_meta(void *meta)
{
    g_free((char *)((tr_meta *)meta)->text);
}

void tr_metadata_init(tr_metadata *metadata)
{
    metadata->entries = g_array_new(false, false, sizeof(tr_meta));
    g_array_set_clear_func(metadata->entries, clear_meta);
    metadata->sealed = 0;
    metadata->lower_case = false;
}

void tr_metadata_clear(tr_metadata *metadata)
{
    g_array_unref(metadata->entries);
}

void tr_metadata_add(tr_metadata *metadata, const char *key, const char *text, bool typed)
{
    tr_meta meta = {.key = g_intern_string(key)};
    bool is_version = !typed && (strstr(key, "version") || strstr(key, "Version"));
    if (is_version || !tr_parse_number(tr_str_of(text), &meta.number))
        meta.number = NAN;
    meta.typed = typed && fabs(meta.number) < 0x1p53; /* a double would round a longer id */
    meta.text = g_strdup(meta.typed ? tr_number_exact(meta.number).text : text);
    g_array_append_val(metadata->entries, meta);
}

static int by_key(const void *a, const void *b)
{
    const char *first = ((const tr_meta *)a)->key, *second = ((const tr_meta *)b)->key;
    return *first != *second ? (unsigned char)*first - (unsigned char)*second
                             : strcmp(first, second);
}

void tr_metadata_add_written(tr_metadata *metadata, const char *key, const char *text)
{
    double number = 0;
    tr_metadata_add(metadata, key, text,
                    tr_parse_number(tr_str_of(text), &number) &&
                        strcmp(tr_number_exact(number).text, text) == 0);
}

void tr_metadata_redact(tr_metadata *metadata)
{
    for (size_t i = 0; i < metadata->entries->len; i++) {
        tr_meta *meta = &g_array_index(metadata->entries, tr_meta, i);
        g_autofree char *clean =
            isnan(meta->number) ? tr_redact_setting(NULL, tr_name_as_label(meta->key), meta->text)
                                : NULL;
        if (clean && strcmp(clean, meta->text) != 0) {
            clear_meta(meta);
            meta->text = g_steal_pointer(&clean);
        }
    }
}

void tr_metadata_seal(tr_metadata *metadata)
{
    if (metadata->sealed == metadata->entries->len)
        return;
    g_array_sort(metadata->entries, by_key); /* a stable sort */
    tr_meta *entries = (tr_meta *)(void *)metadata->entries->data;
    guint count = metadata->entries->len, kept = 0;
    for (guint i = 0; i < count; i++) {
        if (i + 1 < count && by_key(&entries[i], &entries[i + 1]) == 0)
            continue;
        tr_meta last = entries[i]; /* the others go to the end, where they are freed */
        entries[i] = entries[kept];
        entries[kept++] = last;
    }
    g_array_set_size(metadata->entries, kept);
    metadata->sealed = kept;
}

static const tr_meta *find(const GArray *entries, const char *key)
{
    if (entries->len == 0) /* its data may be NULL */
        return NULL;
    tr_meta wanted = {.key = key};
    return bsearch(&wanted, entries->data, entries->len, sizeof wanted, by_key);
}

void tr_metadata_seal_as_lists(tr_metadata *metadata)
{
    g_array_sort(metadata->entries, by_key);
    tr_meta *entries = (tr_meta *)(void *)metadata->entries->data;
    for (guint first = 0, end = 0; first < metadata->entries->len; first = end) {
        bool differ = false;
        for (; end < metadata->entries->len && by_key(&entries[first], &entries[end]) == 0; end++)
            differ |= strcmp(entries[first].text, entries[end].text) != 0;
        if (!differ)
            continue;
        g_autoptr(GString) list = g_string_new(NULL);
        for (guint i = first; i < end; i++)
            g_string_append(g_string_append_c(list, i == first ? '[' : ','), entries[i].text);
        clear_meta(&entries[end - 1]);
        entries[end - 1] = (tr_meta){entries[first].key, g_strconcat(list->str, "]", NULL), NAN};
    }
    tr_metadata_seal(metadata);
}

const tr_meta *tr_metadata_get(const tr_metadata *metadata, const char *key)
{
    const tr_meta *found = find(metadata->entries, key);
    g_autofree char *lower = !found && metadata->lower_case ? g_ascii_strdown(key, -1) : NULL;
    return lower ? find(metadata->entries, lower) : found;
}

int tr_meta_compare(const tr_meta *a, const tr_meta *b)
{
    if (!a || !b)
        return !a - !b;
    if (!isnan(a->number) != !isnan(b->number))
        return isnan(a->number) ? 1 : -1;
    if (!isnan(a->number) && a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return strcmp(a->text, b->text) == 0 ? 0 : tr_text_compare(a->text, b->text);
}

const char *tr_meta_text(const tr_meta *value)
{
    return value ? value->text : "(none)";
}
