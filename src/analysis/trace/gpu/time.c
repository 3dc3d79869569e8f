#include "analysis/trace/gpu/time.h"

#include "analysis/trace/gpu/host.h"
#include "analysis/trace/sums.h"

/* HolisticTraceAnalysis's limit for the gap between two kernels that were both ready. */
static const double LAUNCH_LATENCY_S = 30e-6;

typedef struct {
    tr_ticks start, end;
    uint32_t region, launch; /* as in tr_visit */
    uint32_t gpu;            /* its first track */
} activity;

typedef struct {
    tr_gpu_profile *profile;
    GArray *activities; /* of the rank that is being played */
    guint first_own;    /* the first of those that is the present track's */
    uint32_t rank, gpu;
    bool is_on_gpu;
    tr_index gpu_keys;     /* rank and device */
    GArray *first_streams; /* of uint32_t, for each of those */
    tr_ticks *ran_until;   /* by region */
    tr_host_waits *host_waits;
} collector;

static int kind_of(const tr_trace *trace, uint32_t region)
{
    tr_region_kind kind = tr_trace_region_at(trace, region)->kind;
    return kind == TR_REGION_WORK   ? TR_GPU_COMPUTES
           : kind == TR_REGION_COPY ? TR_GPU_COPIES
                                    : TR_GPU_COMMUNICATES;
}

static tr_window cut(const tr_excerpt *excerpt, tr_ticks from, tr_ticks to)
{
    return (tr_window){tr_window_clamp(excerpt->window, from),
                       tr_window_clamp(excerpt->window, to)};
}

/* Returns what an activity adds to a union of those that started before it and last `*until`. */
static tr_ticks extend(const tr_excerpt *excerpt, tr_ticks *until, const activity *a)
{
    tr_ticks from = MAX(a->start, *until);
    *until = MAX(a->end, *until);
    return tr_window_length(cut(excerpt, from, *until));
}

static const tr_launch *launch_of(const tr_trace *trace, const activity *a)
{
    return a->launch > 0 ? &g_array_index(trace->launches, tr_launch, a->launch - 1) : NULL;
}

static tr_idle_cause cause_of(const tr_excerpt *excerpt, const activity *next, tr_ticks gap)
{
    const tr_launch *launch = launch_of(excerpt->trace, next);
    return !launch                                       ? TR_UNKNOWN_WAIT
           : launch->lead < gap                          ? TR_HOST_WAIT
           : tr_seconds(excerpt, gap) < LAUNCH_LATENCY_S ? TR_KERNEL_WAIT
                                                         : TR_OTHER_WAIT;
}

/* Adds the gap from `since` to the start of `next`. `host_waits` may be NULL. */
static void add_gap(const collector *c, tr_gpu_time *time, tr_ticks since, const activity *next,
                    tr_host_waits *host_waits)
{
    const tr_excerpt *excerpt = &c->profile->excerpt;
    tr_window gap = cut(excerpt, since, next->start);
    tr_idle_cause cause = cause_of(excerpt, next, next->start - since);
    time->idle[cause] += tr_window_length(gap);
    if (tr_window_length(gap) > tr_window_length(time->longest_gap))
        time->longest_gap = gap;
    if (host_waits && cause == TR_HOST_WAIT && gap.to > gap.from)
        tr_host_waits_add(host_waits, c->rank, launch_of(excerpt->trace, next)->thread, gap);
}

/* The activities are sorted by their start, and there is at least one. */
static tr_gpu_time sweep(const collector *c, const activity *first, const activity *end,
                         tr_host_waits *host_waits)
{
    const tr_excerpt *excerpt = &c->profile->excerpt;
    tr_gpu_time time = {end - first};
    tr_ticks until[TR_GPU_BUSY + 1];
    for (int set = 0; set <= TR_GPU_BUSY; set++)
        until[set] = first->start;
    for (const activity *a = first; a < end; a++) {
        if (a->start > until[TR_GPU_BUSY])
            add_gap(c, &time, until[TR_GPU_BUSY], a, host_waits);
        for (int set = 1, kind = kind_of(excerpt->trace, a->region); set <= TR_GPU_BUSY; set++)
            if (set & kind)
                time.busy[set] += extend(excerpt, &until[set], a);
    }
    time.span = cut(excerpt, first->start, until[TR_GPU_BUSY]);
    return time.span.to > time.span.from ? time : (tr_gpu_time){0};
}

static void add_regions(collector *c, const activity *first, const activity *end)
{
    const tr_excerpt *excerpt = &c->profile->excerpt;
    for (const activity *a = first; a < end; a++)
        c->ran_until[a->region] = first->start;
    for (const activity *a = first; a < end; a++) {
        tr_gpu_region *region = &c->profile->regions[a->region];
        region->calls += tr_window_holds(excerpt->window, a->start) ||
                         tr_window_length(cut(excerpt, a->start, a->end)) > 0;
        tr_accumulate(&region->running, extend(excerpt, &c->ran_until[a->region], a));
    }
}

static int by_gpu_and_start(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
    const activity *a = left, *b = right;
    return a->gpu != b->gpu ? (a->gpu > b->gpu) - (a->gpu < b->gpu)
                            : (a->start > b->start) - (a->start < b->start);
}

/* Returns the activity at `first`. */
static activity *sort_from(GArray *activities, guint first)
{
    activity *from = &g_array_index(activities, activity, first);
    g_qsort_with_data(from, (int)(activities->len - first), sizeof *from, by_gpu_and_start, NULL);
    return from;
}

static void finish_rank(collector *c)
{
    if (c->activities->len == 0)
        return;
    const activity *first = sort_from(c->activities, 0), *last = first + c->activities->len;
    for (const activity *end = first; first < last; first = end) {
        while (end < last && end->gpu == first->gpu)
            end++;
        c->profile->gpus[first->gpu] = sweep(c, first, end, c->host_waits);
        add_regions(c, first, end);
    }
    g_array_set_size(c->activities, 0);
}

static void on_begin(void *data, size_t index)
{
    collector *c = data;
    const tr_track_info *track = tr_trace_track(c->profile->excerpt.trace, index);
    if (track->rank != c->rank)
        finish_rank(c);
    c->rank = track->rank;
    c->first_own = c->activities->len;
    c->is_on_gpu = track->is_device;
    if (!c->is_on_gpu)
        return;
    uint32_t place = tr_index_add(&c->gpu_keys, tr_pair_key(track->rank, track->device));
    if (place == c->first_streams->len)
        g_array_append_vals(c->first_streams, &(uint32_t){(uint32_t)index}, 1);
    c->gpu = g_array_index(c->first_streams, uint32_t, place);
}

/* HPCToolkit puts the host's call path above each kernel. Those calls have no time of their own. */
static void on_call(void *data, const tr_visit *call)
{
    collector *c = data;
    const tr_trace_region *region = tr_trace_region_at(c->profile->excerpt.trace, call->region);
    bool is_caller =
        region->kind == TR_REGION_WORK && call->exclusive == 0 && call->leave > call->enter;
    if (c->is_on_gpu && tr_occupies_gpu(region) && !is_caller)
        g_array_append_vals(
            c->activities,
            &(activity){call->enter, call->leave, call->region, call->launch, c->gpu}, 1);
}

static void on_end(void *data, size_t track, tr_window life G_GNUC_UNUSED)
{
    collector *c = data;
    if (c->activities->len == c->first_own)
        return;
    const activity *first = sort_from(c->activities, c->first_own);
    c->profile->streams[track] = sweep(c, first, first + c->activities->len - c->first_own, NULL);
}

/* The whole time is played, since the cause of a gap in the window may lie outside it. */
static bool measure(tr_gpu_profile *profile, GError **error)
{
    g_autoptr(GArray) activities = g_array_new(false, false, sizeof(activity)),
                      first_streams = g_array_new(false, false, sizeof(uint32_t));
    g_autofree tr_ticks *ran_until = g_new(tr_ticks, profile->region_count);
    g_autoptr(tr_host_waits) host_waits = tr_host_waits_new();
    collector c = {profile, activities, .first_streams = first_streams, .ran_until = ran_until,
                   .host_waits = host_waits};
    tr_excerpt whole = profile->excerpt;
    whole.window = TR_ALL_TIME;
    bool ok = tr_excerpt_play(
        &whole, &(tr_listener){&c, .begin = on_begin, .call = on_call, .end = on_end}, NULL, error);
    finish_rank(&c);
    tr_index_clear(&c.gpu_keys);
    return ok && (whole.trace->launches->len == 0 ||
                  tr_host_waits_charge(host_waits, &profile->excerpt, profile->regions, error));
}

static void add_up(tr_gpu_profile *profile)
{
    tr_gpu_time *total = &profile->total;
    for (size_t t = 0; t < profile->excerpt.trace->tracks->len; t++) {
        const tr_gpu_time *gpu = &profile->gpus[t];
        profile->gpu_count += gpu->activities > 0;
        total->activities += gpu->activities;
        tr_accumulate(&total->span.to, tr_window_length(gpu->span));
        for (int set = 0; set <= TR_GPU_BUSY; set++)
            tr_accumulate(&total->busy[set], gpu->busy[set]);
        for (int cause = 0; cause < TR_IDLE_CAUSES; cause++)
            tr_accumulate(&total->idle[cause], gpu->idle[cause]);
    }
}

tr_gpu_profile *tr_gpu_profile_new(const tr_excerpt *excerpt, GError **error)
{
    size_t tracks = excerpt->trace->tracks->len, regions = excerpt->trace->regions->len;
    g_autoptr(tr_gpu_profile) profile = g_new(tr_gpu_profile, 1);
    *profile = (tr_gpu_profile){*excerpt, g_new0(tr_gpu_time, tracks), g_new0(tr_gpu_time, tracks),
                                g_new0(tr_gpu_region, regions), regions};
    if (!measure(profile, error))
        return NULL;
    tr_team_reduce(excerpt->team, profile->streams, tracks * sizeof(tr_gpu_time), TR_TEAM_SUM);
    tr_team_reduce(excerpt->team, profile->gpus, tracks * sizeof(tr_gpu_time), TR_TEAM_SUM);
    tr_team_reduce(excerpt->team, profile->regions, regions * sizeof(tr_gpu_region), TR_TEAM_SUM);
    add_up(profile);
    if (profile->gpu_count > 0 && strcmp(excerpt->trace->format, "otf2") == 0)
        tr_note(excerpt->notes, "OTF2 has a GPU's copies as transfers, whose time counts as idle");
    return g_steal_pointer(&profile);
}

void tr_gpu_profile_free(tr_gpu_profile *profile)
{
    g_free(profile->streams);
    g_free(profile->gpus);
    g_free(profile->regions);
    g_free(profile);
}

bool tr_trace_has_streams(const tr_trace *trace)
{
    for (size_t t = 0; t < trace->tracks->len; t++)
        if (tr_trace_track(trace, t)->is_device)
            return true;
    return false;
}

tr_ticks tr_gpu_part(const tr_gpu_time *time, int part)
{
    switch (part) {
    case TR_PART_COMPUTE:
        return time->busy[TR_GPU_COMPUTES];
    case TR_PART_EXPOSED_COMMUNICATION:
        return tr_gpu_exposed(time, TR_GPU_COMMUNICATES, TR_GPU_COMPUTES);
    case TR_PART_EXPOSED_COPY:
        return tr_gpu_exposed(time, TR_GPU_COPIES, TR_GPU_COMPUTES | TR_GPU_COMMUNICATES);
    default:
        return time->idle[part - TR_PART_FIRST_IDLE];
    }
}

const char *tr_gpu_part_name(int part)
{
    static const char *const NAMES[TR_GPU_PARTS] = {
        "compute",    "exposed_communication", "exposed_copy", "host_wait", "kernel_wait",
        "other_wait", "unknown_wait"};
    return NAMES[part];
}
