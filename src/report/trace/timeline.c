#include "report/trace/timeline.h"

#include <math.h>

#include "analysis/trace/gpu/time.h"
#include "report/questions.h"
#include "report/trace/neighbour.h"
#include "report/trace/scene.h"

/* What one answer may hold. Many rows get fewer columns, so that all answers take about as long. */
enum { MAX_ROWS = 4096, MAX_COLUMNS = 2048, LEAST_COLUMNS = 64, MAX_CELLS = 64 * 1024 };
enum { ANSWER_BYTES = 1500 * 1000, ANSWER_ROW_BYTES = 150 * 1000 };

static void free_source(void *data)
{
    tr_scene_source *source = data;
    tr_trace_index_free(source->index);
    g_free(source->places);
    g_free(source);
}

static void put_tracks(tr_page *page, const tr_trace_index *index)
{
    const tr_trace *trace = index->excerpt.trace;
    g_autofree double *ranks = g_new(double, index->track_count);
    g_autofree uint32_t *threads = g_new(uint32_t, index->track_count);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < index->track_count; i++) {
        ranks[i] = (double)tr_trace_rank(trace, tr_indexed_info(index, i)->rank);
        threads[i] = tr_indexed_info(index, i)->thread;
        g_ptr_array_add(labels, tr_track_label(trace, index->tracks[i].track));
    }
    tr_json_open(&page->json, "tracks", '{');
    tr_page_put_names(page, "labels", labels);
    tr_page_put_doubles(page, "ranks", ranks, index->track_count);
    tr_page_put_indices(page, "threads", threads, index->track_count);
    tr_json_put_flag(&page->json, "hasStreams", tr_trace_has_streams(trace));
    tr_json_close(&page->json, '}');
}

static int longest_first(const void *left, const void *right, void *data)
{
    const tr_indexed_region *regions = data;
    double a = regions[*(const uint32_t *)left].ticks, b = regions[*(const uint32_t *)right].ticks;
    return (a < b) - (a > b);
}

static void put_region(tr_page *page, const tr_trace_index *index, uint32_t region)
{
    const tr_trace_region *own = tr_trace_region_at(index->excerpt.trace, region);
    const tr_indexed_region *found = &index->regions[region];
    tr_json_open(&page->json, NULL, '[');
    tr_page_put_name(page, NULL, own->name);
    tr_json_put_text(&page->json, NULL, tr_region_kind_name(own->kind));
    tr_json_put_number(&page->json, NULL, (double)found->calls);
    tr_json_put_number(&page->json, NULL, found->longest_on);
    tr_json_put_number(&page->json, NULL, (double)(found->longest.from - index->excerpt.origin));
    tr_json_put_number(&page->json, NULL, (double)tr_window_length(found->longest));
    tr_json_close(&page->json, ']');
}

/* The longest first, as many as there are `bytes` for. Gives `source` their places. */
static void put_regions(tr_page *page, tr_scene_source *source, size_t bytes)
{
    const tr_trace_index *index = source->index;
    size_t count = index->region_count, end = page->json.out->len + bytes;
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t region = 0; region < count; region++)
        if (index->regions[region].calls > 0)
            g_array_append_val(order, region);
    g_array_sort_with_data(order, longest_first, index->regions);
    tr_json_open(&page->json, "regions", '[');
    while (source->other < order->len && page->json.out->len < end)
        put_region(page, index, g_array_index(order, uint32_t, source->other++));
    tr_json_close(&page->json, ']');
    source->places = g_new0(uint32_t, count);
    for (uint32_t i = 0; i < order->len; i++)
        source->places[g_array_index(order, uint32_t, i)] = MIN(i, source->other);
    if (source->other < order->len)
        tr_note(page->notes, "the timeline names the largest %u of the %u regions", source->other,
                order->len);
}

/* Adds a row for each track of a range or, with `joins`, for each band that lies within it. */
static void add_rows(GArray *rows, const tr_trace_index *index, size_t first, size_t end,
                     bool joins)
{
    while (first < end) {
        size_t band = MIN(index->band_size, index->track_count - first),
               count = joins && first % index->band_size == 0 && first + band <= end ? band : 1;
        g_array_append_vals(rows, &(tr_scene_row){(uint32_t)first, (uint32_t)count}, 1);
        first += count;
    }
}

static tr_scene_request screenful(tr_window window, const GArray *rows, size_t columns)
{
    return (tr_scene_request){window, rows, MIN(columns, MAX(MAX_CELLS / rows->len, LEAST_COLUMNS)),
                              MIN(ANSWER_BYTES, (size_t)rows->len * ANSWER_ROW_BYTES),
                              rows->len <= TR_MAX_BANDS};
}

/* "tracks" has the first and one past the last of each range, in ascending order. */
static bool read_rows(const tr_trace_index *index, const tr_json *question, GArray *rows,
                      GError **error)
{
    const tr_json *list = tr_json_get(question, "tracks", TR_JSON_ARRAY);
    size_t count = list ? list->items.count : 0, tracks = 0;
    bool ok = count > 0 && count % 2 == 0;
    for (size_t i = 1; ok && i <= count; i++)
        ok = list[i].type == TR_JSON_NUMBER && list[i].number == floor(list[i].number) &&
             list[i].number >= (i > 1 ? list[i - 1].number + 1 : 0) &&
             list[i].number <= (double)index->track_count;
    if (!ok)
        return tr_fail(error, TR_ERROR_USAGE, "the question names no ranges of the trace's tracks");
    for (size_t i = 1; i < count; i += 2)
        tracks += (size_t)(list[i + 1].number - list[i].number);
    for (size_t i = 1; i < count; i += 2)
        add_rows(rows, index, (size_t)list[i].number, (size_t)list[i + 1].number,
                 tracks > TR_MAX_BANDS);
    return rows->len <= MAX_ROWS ||
           tr_fail(error, TR_ERROR_USAGE, "choose neighbouring ranks, or at most %d", MAX_ROWS);
}

/* A trace whose events all have the same time is one tick long. */
static tr_window whole_window(const tr_trace_index *index)
{
    tr_window span = index->excerpt.span;
    return (tr_window){span.from, MAX(span.to, span.from + 1)};
}

/* "from" and "to" are ticks since the first event. */
static bool answer_scene(tr_page *answer, void *data, const tr_json *question, GError **error)
{
    const tr_scene_source *source = data;
    tr_window whole = whole_window(source->index);
    tr_ticks origin = source->index->excerpt.origin;
    double from = tr_json_number_in(question, "from"), to = tr_json_number_in(question, "to"),
           columns = tr_json_number_in(question, "columns");
    bool is_within = from >= (double)(whole.from - origin) && to <= (double)(whole.to - origin);
    if (!(is_within && to - from >= 1 && columns >= 1))
        return tr_fail(error, TR_ERROR_USAGE, "the question names no window of the trace");
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(tr_scene_row));
    if (!read_rows(source->index, question, rows, error))
        return false;
    tr_scene_request request = screenful((tr_window){origin + llround(from), origin + llround(to)},
                                         rows, (size_t)MIN(columns, MAX_COLUMNS));
    return tr_put_scene(answer, source, &request, error);
}

/* A file has a row for each of many tracks only if there is room for all their calls. */
static bool put_whole_scene(tr_page *page, const tr_scene_source *source, size_t bytes,
                            GError **error)
{
    enum { CALL_BYTES = 40, ROW_BYTES = 400 };
    const tr_trace_index *index = source->index;
    bool is_served = tr_page_is_served(page),
         is_small = index->call_count * CALL_BYTES + index->track_count * ROW_BYTES <= bytes;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(tr_scene_row));
    add_rows(rows, index, 0, index->track_count, is_served || !is_small);
    tr_scene_request request = is_served
                                   ? screenful(whole_window(index), rows, MAX_COLUMNS)
                                   : (tr_scene_request){whole_window(index), rows, 0, bytes, true};
    tr_json_open(&page->json, "scene", '{');
    bool ok = tr_put_scene(page, source, &request, error);
    tr_json_close(&page->json, '}');
    return ok;
}

bool tr_put_timeline(tr_page *page, tr_trace_index *index, size_t bytes, GError **error)
{
    enum { SERVED_NAME_BYTES = 30 * 1000 * 1000 };
    tr_scene_source *source = g_new(tr_scene_source, 1);
    *source = (tr_scene_source){index};
    size_t start = page->json.out->len + page->arrays->len;
    tr_json_put_number(&page->json, "ticksPerSecond", index->excerpt.trace->ticks_per_s);
    tr_json_put_flag(&page->json, "hasMessages", index->end_count > 0);
    put_tracks(page, index);
    put_regions(page, source, tr_page_is_served(page) ? SERVED_NAME_BYTES : bytes / 4);
    size_t used = page->json.out->len + page->arrays->len - start;
    bool ok = put_whole_scene(page, source, bytes - MIN(used, bytes / 2), error);
    if (tr_page_is_served(page)) {
        tr_page_offer(page, "scene", answer_scene, source, free_source);
        tr_page_offer(page, "neighbour", tr_answer_neighbour, source, NULL);
    } else {
        free_source(source);
    }
    return ok;
}
