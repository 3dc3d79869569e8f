#include "report/trace/neighbour.h"

#include <math.h>

#include "report/trace/scene.h"

typedef struct {
    const tr_scene_source *source;
    uint32_t place;
    tr_ticks start, step;
    tr_ticks reach; /* the farthest that a call may start from `start`, and be the nearest so far */
    tr_window nearest;
    bool is_found;
} search;

static bool consider(void *data, tr_window when, const uint8_t *stored)
{
    search *s = data;
    tr_ticks distance = s->step * (when.from - s->start);
    if (distance > 0 && distance <= s->reach &&
        tr_place_of(s->source, tr_unpack_call(when, stored).region) == s->place) {
        s->reach = distance;
        s->nearest = when;
        s->is_found = true;
    }
    return true;
}

/* In ever wider windows, so that the time depends on how far away the call is. */
static void look(search *s, const tr_spans *calls)
{
    const tr_trace_index *index = s->source->index;
    for (tr_ticks reach = 1024; !s->is_found; reach *= 4) {
        s->reach = reach;
        tr_ticks far = tr_window_clamp(TR_ALL_TIME, s->start + s->step * reach);
        tr_window window = {MIN(s->start, far), MAX(s->start, far)};
        for (int number = 0; number < calls->class_count; number++)
            tr_spans_visit(calls, index->spool, number, window, consider, s);
        if (reach >= MIN(tr_window_length(index->excerpt.span), TR_FARTHEST_TICK / 2))
            return;
    }
}

bool tr_answer_neighbour(tr_page *answer, void *source, const tr_json *question, GError **error)
{
    search s = {source};
    const tr_trace_index *index = s.source->index;
    tr_ticks origin = index->excerpt.origin;
    double track = tr_json_number_in(question, "track"),
           place = tr_json_number_in(question, "region"),
           start = tr_json_number_in(question, "start");
    if (!(track >= 0 && track < (double)index->track_count && place >= 0 &&
          place < s.source->other && start >= 0 &&
          start <= (double)(index->excerpt.span.to - origin)))
        return tr_fail(error, TR_ERROR_USAGE, "the question names no call of the trace");
    s.place = (uint32_t)place;
    s.start = origin + llround(start);
    s.step = tr_json_number_in(question, "step") < 0 ? -1 : 1;
    look(&s, &index->tracks[(size_t)track].calls);
    if (s.is_found) {
        tr_json_open(&answer->json, "call", '[');
        tr_json_put_number(&answer->json, NULL, (double)(s.nearest.from - origin));
        tr_json_put_number(&answer->json, NULL, (double)(s.nearest.to - origin));
        tr_json_close(&answer->json, ']');
    }
    return tr_spool_check(index->spool, error);
}
