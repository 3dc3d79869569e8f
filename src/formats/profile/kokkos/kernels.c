/* Kokkos Tools' simple-kernel-timer: a flat list of kernels and of regions, binary or JSON.
 *
 * A region's time includes its kernels', and the file does not say which those are. So every entry
 * has an inclusive time, and only kernels an exclusive one, which is what sums and shares use. */
#include "base/bytes.h"
#include "base/number.h"
#include "formats/headings.h"
#include "formats/json_profile.h"
#include "formats/profile/kokkos/repair.h"
#include "formats/reader.h"

typedef struct {
    tr_run *run;
    tr_column *inclusive, *exclusive, *calls;
    size_t kernels; /* they are added first, and so have the lowest rows */
} listing;

typedef struct {
    tr_str name;
    double calls, seconds;
    bool is_region;
} entry;

static listing new_listing(tr_source *source, double total_seconds)
{
    tr_metric time = tr_metric_named("total-time", NULL, "s"),
              calls = tr_metric_of_calls("call-count");
    time.kind = TR_KIND_INCLUSIVE;
    time.priority = 10;
    tr_metric own = tr_metric_other_view(&time);
    listing l = {.run = tr_source_add_run(source, NULL)};
    l.inclusive = tr_run_add_column(l.run, &time);
    l.exclusive = tr_run_add_column(l.run, &own);
    l.calls = tr_run_add_column(l.run, &calls);
    l.exclusive->unlisted = l.exclusive->kept = l.run->overlaps = true;
    if (isfinite(total_seconds))
        tr_metadata_add(&l.run->metadata, "total-app-time", tr_number_exact(total_seconds).text,
                        true);
    return l;
}

static bool add_entry(listing *l, entry e, GError **error)
{
    tr_node row = tr_tree_child(l->run->tree, TR_NO_NODE, e.name, error);
    if (e.is_region && row < l->kernels) {
        g_autofree char *name = g_strconcat(l->run->tree->name[row], " [region]", NULL);
        row = tr_tree_child(l->run->tree, TR_NO_NODE, tr_str_of(name), error);
    }
    if (row == TR_NO_NODE)
        return false;
    tr_column_add(l->inclusive, row, TR_WHOLE_RUN, e.seconds);
    tr_column_add(l->calls, row, TR_WHOLE_RUN, e.calls);
    if (!e.is_region) {
        tr_column_add(l->exclusive, row, TR_WHOLE_RUN, e.seconds);
        l->kernels = l->run->tree->count;
    }
    return true;
}

static bool add_entries(listing *l, const tr_json_doc *doc, const tr_json *entries,
                        bool are_regions, GError **error)
{
    if (!entries)
        return true;
    TR_JSON_EACH (item, entries) {
        const char *name = tr_json_string_in(item, "kernel-name");
        if (!name || !tr_json_get(item, "total-time", TR_JSON_NUMBER))
            return tr_json_fail(error, doc, item, "expected 'kernel-name' and 'total-time'");
        entry e = {tr_str_of(name), tr_json_number_in(item, "call-count"),
                   tr_json_number_in(item, "total-time"), are_regions};
        if (!add_entry(l, e, error))
            return tr_json_blame(doc, item, error);
    }
    return true;
}

static bool read_json(tr_source *source, GError **error)
{
    g_autoptr(tr_kokkos_json) json = tr_kokkos_json_read(source->in, error);
    if (!json)
        return false;
    const tr_json *root = tr_json_root(json->doc);
    const tr_json *inner = tr_json_get(root, "kokkos-kernel-data", TR_JSON_OBJECT),
                  *top = inner ? inner : root;
    const tr_json *kernels =
        tr_json_get(top, inner ? "kernel-perf-info" : "kernel-data", TR_JSON_ARRAY);
    const tr_json *regions =
        tr_json_get(top, inner ? "region-perf-info" : "region-data", TR_JSON_ARRAY);
    if (!kernels)
        return tr_fail_other_json(error, source, "kernel-data");
    listing l = new_listing(source, tr_json_number_in(top, "total-app-time"));
    return add_entries(&l, json->doc, kernels, false, error) &&
           add_entries(&l, json->doc, regions, true, error);
}

static bool sniff_json(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '{', "total-app-time");
}

const tr_reader tr_reader_kokkos_kernels_json = {
    .name = "kokkos", .sniff = sniff_json, .read = read_json};

/* The run's time, then records: u32 size of the rest, u32 n, n bytes of name, u64 calls, f64 time,
 * f64 sum of squares, u32 type. There is no magic number, but the two sizes have to agree. */
enum { FIRST_RECORD = 8, SIZES = 8, AFTER_NAME = 28, TYPE_OF_REGION = 3 };

static bool sizes_agree(tr_str file, size_t at, bool big_endian)
{
    return tr_fits(at, 1, SIZES, file.size) &&
           tr_unsigned_at(file.at + at, 4, big_endian) ==
               tr_unsigned_at(file.at + at + 4, 4, big_endian) + 4 + AFTER_NAME;
}

/* 32 more in the lowest byte reads as a size in one byte order only. */
static bool is_big_endian(tr_str file)
{
    return !sizes_agree(file, FIRST_RECORD, false);
}

static bool add_records(listing *l, tr_str file, bool regions, GError **error)
{
    bool big = is_big_endian(file);
    for (size_t at = FIRST_RECORD; at < file.size;) {
        size_t length =
            sizes_agree(file, at, big) ? tr_unsigned_at(file.at + at + 4, 4, big) : file.size;
        if (!tr_fits(at, 1, SIZES + length + AFTER_NAME, file.size))
            return tr_fail(error, TR_ERROR_INPUT, "the record at byte %zu is cut off or corrupt",
                           at);
        const char *name = file.at + at + SIZES, *numbers = name + length;
        entry e = {.name = tr_str_between(name, tr_find_byte(name, numbers, '\0')),
                   .calls = (double)tr_unsigned_at(numbers, 8, big),
                   .seconds = tr_double_at(numbers + 8, big),
                   .is_region = tr_unsigned_at(numbers + 24, 4, big) == TYPE_OF_REGION};
        if (e.is_region == regions && !add_entry(l, e, error))
            return false;
        at += SIZES + length + AFTER_NAME;
    }
    return true;
}

static bool read_dat(tr_source *source, GError **error)
{
    tr_str file;
    if (!tr_stream_rest(source->in, &file, error))
        return false;
    listing l = new_listing(source, tr_double_at(file.at, is_big_endian(file)));
    return (add_records(&l, file, false, error) && add_records(&l, file, true, error)) ||
           tr_stream_blame(source->in, error);
}

static bool sniff_dat(const char *path G_GNUC_UNUSED, tr_str head)
{
    bool big = is_big_endian(head);
    size_t length = sizes_agree(head, FIRST_RECORD, big)
                        ? tr_unsigned_at(head.at + FIRST_RECORD + 4, 4, big)
                        : 0;
    size_t shown = length > 0 ? MIN(length, head.size - FIRST_RECORD - SIZES) : 0;
    return length > 0 && length < 1 << 20 && tr_double_at(head.at, big) > 0 &&
           !memchr(head.at + FIRST_RECORD + SIZES, '\0', shown);
}

const tr_reader tr_reader_kokkos_kernels_dat = {
    .name = "kokkos", .sniff = sniff_dat, .read = read_dat};
