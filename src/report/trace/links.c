#include "report/trace/links.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "report/page.h"

typedef struct {
    size_t track;
    double from_s, to_s;
    double late;       /* the track that it waits for, or NaN */
    const char *call;  /* the name of the call to choose there, or NULL */
    const char *ranks; /* to show, or NULL */
} place;

static char *track_id(const tr_trace *trace, size_t track)
{
    const tr_track_info *own = tr_trace_track(trace, track);
    return g_strdup_printf("%" PRId64 ".%u", tr_trace_rank(trace, own->rank), own->thread);
}

/* A link is cut like any name on the page, so a long name is left out of it. */
static char *link_to(const tr_trace *trace, place at)
{
    enum { DIGITS = 15, LONGEST_NAME = TR_PAGE_LONGEST_NAME / 4 };
    tr_digits from = tr_number_short(at.from_s, DIGITS), to = tr_number_short(at.to_s, DIGITS);
    const char *name = at.call && strlen(at.call) <= LONGEST_NAME ? at.call : NULL;
    g_autofree char *id = track_id(trace, at.track),
                    *late = isnan(at.late) ? NULL : track_id(trace, (size_t)at.late),
                    *mark = g_strjoin(" ", id, from.text, to.text, late, NULL),
                    *call = g_strjoin(" ", id, from.text, name, NULL);
    const char *key = at.call ? "call" : at.ranks ? "ranks" : NULL;
    return tr_page_link("view", "timeline", "focus", "timeline", "mark", mark, key,
                        at.call ? call : at.ranks, NULL);
}

char *tr_gap_link(const tr_excerpt *excerpt, size_t track, tr_window when)
{
    uint32_t rank = tr_trace_track(excerpt->trace, track)->rank;
    g_autofree char *ranks = tr_ranks_label(excerpt->trace, rank, rank);
    return link_to(excerpt->trace, (place){track, tr_instant(excerpt, when.from),
                                           tr_instant(excerpt, when.to), NAN, .ranks = ranks});
}

/* NULL for a name that an analysis has made up, such as that of the time between two regions. */
static const tr_indexed_region *region_named(const tr_trace_index *index, const char *name)
{
    uint32_t number = tr_trace_find_region(index->excerpt.trace, name);
    return number < index->region_count && index->regions[number].calls > 0
               ? &index->regions[number]
               : NULL;
}

char *tr_longest_call_link(const tr_trace_index *index, const char *name)
{
    const tr_excerpt *excerpt = &index->excerpt;
    const tr_indexed_region *region = region_named(index, name);
    if (!region)
        return NULL;
    return link_to(excerpt->trace, (place){index->tracks[region->longest_on].track,
                                           tr_instant(excerpt, region->longest.from),
                                           tr_instant(excerpt, region->longest.to), NAN, name});
}

typedef struct {
    tr_node path;
    size_t track, longest_on;
    tr_window longest;
} path_search;

static void on_begin(void *data, size_t track)
{
    ((path_search *)data)->track = track;
}

static void on_call(void *data, const tr_visit *call)
{
    path_search *s = data;
    if (call->path == s->path && call->leave - call->enter > tr_window_length(s->longest)) {
        s->longest = (tr_window){call->enter, call->leave};
        s->longest_on = s->track;
    }
}

char *tr_longest_on_path_link(const tr_excerpt *excerpt, tr_node path)
{
    path_search s = {path};
    if (!tr_excerpt_play(excerpt, &(tr_listener){&s, true, on_begin, on_call}, NULL, NULL) ||
        tr_window_length(s.longest) == 0)
        return NULL;
    return link_to(excerpt->trace, (place){s.longest_on, tr_instant(excerpt, s.longest.from),
                                           tr_instant(excerpt, s.longest.to), NAN,
                                           excerpt->trace->paths->name[path]});
}

static double worst(const tr_table *table, size_t row, const char *name)
{
    for (size_t c = 0; c < table->headings->len; c++) {
        const tr_heading *heading = tr_table_heading(table, c);
        if (g_strcmp0(heading->group, "worst") == 0 && strcmp(heading->name, name) == 0)
            return tr_table_cell(table, row, c).number;
    }
    return NAN;
}

/* A wait lies in a call of the row's path, but the time of a cause may span many. */
char *tr_worst_link(const tr_trace_index *index, const tr_table *table, size_t row)
{
    double track = worst(table, row, "track"), late = worst(table, row, "cause_track");
    if (isnan(track))
        return NULL;
    tr_node path = isnan(late) ? TR_NO_NODE : tr_table_get(table, row, "path").node;
    const char *name = path == TR_NO_NODE ? NULL : table->tree->name[path];
    return link_to(index->excerpt.trace,
                   (place){(size_t)track, worst(table, row, "from_s"), worst(table, row, "to_s"),
                           late, name && region_named(index, name) ? name : NULL});
}
