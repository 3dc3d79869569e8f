#include "report/trace/scene.h"

#include "report/trace/cells.h"
#include "report/trace/messages.h"

/* The regions whose time is given for each row. The scene as a whole gives that of all. */
enum { ROW_REGIONS = 48 };

typedef struct {
    tr_page *page;
    const tr_scene_request *request;
    tr_scene_work work;
    tr_scene_messages *messages;
    double *seconds; /* by place */
    GByteArray *packed;
} scene;

static bool add_mix(void *sums, tr_window when G_GNUC_UNUSED, tr_mix mix)
{
    tr_mixer_add(sums, mix, 1);
    return true;
}

/* Pairs of a place and its seconds. Returns their size. */
static size_t put_sums(scene *s, const tr_occupancy *occupancy)
{
    const tr_scene_source *source = s->work.source;
    double ticks_per_s = source->index->excerpt.trace->ticks_per_s;
    tr_occupancy_query query = {s->work.window, tr_window_length(s->work.window), false, add_mix,
                                &s->work.sums};
    tr_occupancy_read(occupancy, source->index->spool, &s->work.scratch, &query);
    tr_mix mix = tr_mixer_take(&s->work.sums, 0);
    double rest = tr_mix_rank(mix, ROW_REGIONS), pairs[2 * ROW_REGIONS + 2], *at = pairs;
    for (size_t i = 0; i < mix.count; i++) {
        uint32_t place = tr_place_of(source, mix.portions[i].region);
        s->seconds[place] += mix.portions[i].ticks / ticks_per_s;
        if (i <= ROW_REGIONS) {
            *at++ = i < ROW_REGIONS ? place : source->other;
            *at++ = (i < ROW_REGIONS ? mix.portions[i].ticks : rest) / ticks_per_s;
        }
    }
    tr_page_put_doubles(s->page, "sums", pairs, (size_t)(at - pairs));
    return (size_t)(at - pairs) * sizeof *pairs;
}

typedef struct {
    scene *scene;
    size_t bytes;
    tr_ticks last_end;
} call_packer;

/* A call is its end less that of the call before, its length, its region, the time of its callees,
 * and one more than the thread that launched it; and if there is one, how long before its start. */
static bool pack_call(void *data, tr_window when, const uint8_t *stored)
{
    call_packer *p = data;
    const tr_scene_source *source = p->scene->work.source;
    const GArray *launches = source->index->excerpt.trace->launches;
    tr_visit call = tr_unpack_call(when, stored);
    const tr_launch *launch =
        call.launch > 0 ? &g_array_index(launches, tr_launch, call.launch - 1) : NULL;
    uint64_t numbers[] = {
        tr_unsigned(when.to - p->last_end), (uint64_t)tr_window_length(when),
        tr_place_of(source, call.region),   (uint64_t)(tr_window_length(when) - call.exclusive),
        launch ? launch->thread + 1 : 0,    launch ? tr_unsigned(launch->lead) : 0};
    tr_pack_numbers(p->scene->packed, numbers, G_N_ELEMENTS(numbers) - !launch);
    p->last_end = when.to;
    return p->scene->packed->len <= p->bytes;
}

/* Returns the length below which calls are left out. */
static tr_ticks pack_calls(scene *s, const tr_spans *calls, size_t bytes)
{
    call_packer p = {s, bytes, s->work.window.from};
    for (int number = calls->class_count; number-- > 0;) {
        guint size = s->packed->len;
        if (!tr_spans_visit(calls, s->work.source->index->spool, number, s->work.window, pack_call,
                            &p)) {
            g_byte_array_set_size(s->packed, size);
            return tr_shortest_of_class(MIN(number + 1, 31));
        }
    }
    return 0;
}

/* Returns about the bytes that the calls and their messages take. */
static size_t put_calls(scene *s, uint32_t track, size_t bytes)
{
    const tr_trace_index *index = s->work.source->index;
    g_byte_array_set_size(s->packed, 0);
    tr_ticks shortest = pack_calls(s, &index->tracks[track].calls, bytes / 3);
    size_t used = s->packed->len;
    bool has_messages =
        shortest == 0 && tr_scene_messages_add(s->messages, track, (bytes - used) * 2 / 3, &used);
    tr_json_open(&s->page->json, "calls", '{');
    tr_page_put_bytes(s->page, "packed", s->packed->data, s->packed->len);
    tr_json_put_number(&s->page->json, "shortest", (double)shortest);
    tr_json_put_flag(&s->page->json, "haveMessages", has_messages);
    tr_json_close(&s->page->json, '}');
    return used;
}

/* Returns about the bytes that the row takes. */
static size_t put_row(scene *s, tr_scene_row row, size_t bytes)
{
    const tr_trace_index *index = s->work.source->index;
    const tr_occupancy *occupancy = row.count > 1 ? &index->bands[row.first / index->band_size]
                                                  : &index->tracks[row.first].occupancy;
    tr_json_writer *w = &s->page->json;
    tr_json_open(w, NULL, '{');
    tr_json_put_number(w, "first", row.first);
    tr_json_put_number(w, "count", row.count);
    size_t used = put_sums(s, occupancy);
    if (s->request->has_calls && row.count == 1)
        used += put_calls(s, row.first, bytes);
    tr_ticks columns = (tr_ticks)s->request->columns,
             finest = columns > 0 ? (tr_window_length(s->work.window) - 1) / columns + 1 : 1,
             grain = tr_pack_cells(&s->work, occupancy, row.count, finest,
                                   bytes - MIN(used, bytes * 3 / 4), s->packed);
    tr_json_put_number(w, "grain", (double)grain);
    tr_page_put_bytes(s->page, "cells", s->packed->data, s->packed->len);
    tr_json_close(w, '}');
    return used + s->packed->len;
}

/* Half of the room is shared out evenly, and half by the rows' calls. */
static double weight_of(const tr_trace_index *index, tr_scene_row row)
{
    double weight = row.count * ((double)index->call_count / (double)index->track_count + 1);
    for (size_t i = row.first; i < row.first + row.count; i++)
        weight += (double)index->tracks[i].call_count;
    return weight;
}

static void put_rows(scene *s)
{
    enum { LEAST_ROW_BYTES = 256 };
    const tr_trace_index *index = s->work.source->index;
    const GArray *rows = s->request->rows;
    double bytes = (double)s->request->bytes, weights = 0;
    for (size_t i = 0; i < rows->len; i++)
        weights += weight_of(index, g_array_index(rows, tr_scene_row, i));
    tr_json_open(&s->page->json, "rows", '[');
    for (size_t i = 0; i < rows->len; i++) {
        tr_scene_row row = g_array_index(rows, tr_scene_row, i);
        double weight = weight_of(index, row);
        bytes -= (double)put_row(s, row, (size_t)MAX(bytes * weight / weights, LEAST_ROW_BYTES));
        weights -= weight;
    }
    tr_json_close(&s->page->json, ']');
}

bool tr_put_scene(tr_page *page, const tr_scene_source *source, const tr_scene_request *request,
                  GError **error)
{
    const tr_excerpt *excerpt = &source->index->excerpt;
    size_t regions = source->index->region_count;
    g_autoptr(tr_scene_messages) messages = tr_scene_messages_new(source, request->window);
    g_autofree double *seconds = g_new0(double, source->other + 1);
    g_autoptr(GByteArray) packed = g_byte_array_new();
    scene s = {
        page,     request, {source, request->window, tr_mixer_new(regions), tr_mixer_new(regions)},
        messages, seconds, packed};
    tr_json_put_number(&page->json, "from", (double)(request->window.from - excerpt->origin));
    tr_json_put_number(&page->json, "to", (double)(request->window.to - excerpt->origin));
    put_rows(&s);
    tr_page_put_doubles(page, "seconds", seconds, source->other + 1);
    tr_scene_messages_pack(messages, g_byte_array_set_size(packed, 0));
    tr_page_put_bytes(page, "messages", packed->data, packed->len);
    tr_mixer_clear(&s.work.sums);
    tr_mixer_clear(&s.work.scratch);
    return tr_spool_check(source->index->spool, error);
}
