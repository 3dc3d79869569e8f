/* A wait is charged to what the late track did since the two last met: to each call path by how
 * much longer it took there, and to the late track's own waits by how much longer it waited. A wait
 * passes on what it is charged with, to its own causes.
 *
 * So the tracks are run backwards. A wait is sent to its cause once it can gain nothing more, which
 * is when all waits for the later steps of its track have come in. */
#include "analysis/waits/delays.h"

#include "analysis/trace/sums.h"
#include "analysis/waits/intervals.h"
#include "analysis/waits/portions.h"
#include "data/trace/mail.h"

typedef struct {
    tr_ticks ticks;
    tr_node path;
} path_time;

/* A wait, and what its track did before it. */
typedef struct {
    uint32_t cause;
    tr_node felt_in;
    tr_ticks since;
    tr_ticks direct, passed_on;
    tr_ticks waited;
    size_t count;
    path_time times[];
} claim;

/* Of a piece, or of a step after its wait. */
typedef struct {
    tr_ticks cost, excess;
} account;

typedef struct {
    const tr_comm_graph *graph;
    tr_intervals intervals;
    tr_mail mail;
    uint32_t *positions; /* of each track: the step whose waiters it expects, or TR_NO_STEP */
    GArray *ready;       /* the tracks that expect none */

    tr_ticks *passed_on; /* to the wait of each step */
    account *of_pieces, *of_steps;
    tr_index places; /* (track, call path) */
    tr_sums direct;  /* by place, and by the call path that waits */
    tr_sums ends;    /* all costs: by place, and by the call path at which its track arrives late */

    /* Scratch space. The arrays by call path are all zeros between their uses. */
    tr_portions portions;
    tr_ticks *own_times, *other_times;
    claim *claim;
} backward_replay;

/* Adds the portions to the times by call path. Returns the time in waits, which belongs to none. */
static tr_ticks add_up(const tr_portions *portions, tr_ticks *times)
{
    tr_ticks waited = 0;
    for (size_t i = 0; i < portions->count; i++) {
        const tr_portion *portion = &portions->items[i];
        *(portion->kind == TR_PORTION_WAIT ? &waited : &times[portion->path]) += portion->ticks;
    }
    return waited;
}

static void send_claim(backward_replay *r, uint32_t index)
{
    const tr_comm_step *step = tr_graph_step(r->graph, index);
    claim *own = r->claim;
    *own = (claim){step->cause.step, step->path, r->intervals.since[index],
                   tr_graph_loss(r->graph, step), r->passed_on[index]};
    r->portions.count = 0;
    if (own->direct > 0 || own->passed_on > 0)
        tr_list_portions(&r->portions, r->graph, index, own->since);
    own->waited = add_up(&r->portions, r->own_times);
    for (size_t i = 0; i < r->portions.count; i++) {
        tr_node path = r->portions.items[i].path;
        if (r->own_times[path] > 0)
            own->times[own->count++] = (path_time){r->own_times[path], path};
        r->own_times[path] = 0;
    }
    tr_mail_send(&r->mail, tr_graph_owner(r->graph, step->cause.track), own,
                 sizeof *own + own->count * sizeof *own->times);
}

/* Replaces each portion's time by its part of the excess over the other track. Returns their sum.
 */
static tr_ticks keep_excess(backward_replay *r, const claim *c)
{
    tr_ticks waited = add_up(&r->portions, r->own_times), sum = 0;
    for (size_t i = 0; i < c->count; i++)
        r->other_times[c->times[i].path] = c->times[i].ticks;
    for (size_t i = 0; i < r->portions.count; i++) {
        tr_portion *portion = &r->portions.items[i];
        bool is_wait = portion->kind == TR_PORTION_WAIT;
        tr_ticks own = is_wait ? waited : r->own_times[portion->path];
        tr_ticks other = is_wait ? c->waited : r->other_times[portion->path];
        portion->ticks =
            own > other ? tr_prorate(portion->ticks, (double)(own - other), (double)own) : 0;
        sum += portion->ticks;
    }
    for (size_t i = 0; i < c->count; i++)
        r->other_times[c->times[i].path] = 0;
    for (size_t i = 0; i < r->portions.count; i++)
        r->own_times[r->portions.items[i].path] = 0;
    return sum;
}

static void charge(backward_replay *r, const claim *c, const tr_portion *portion, tr_ticks direct,
                   tr_ticks cost)
{
    account *own = portion->kind == TR_PORTION_PIECE ? &r->of_pieces[portion->index]
                                                     : &r->of_steps[portion->index];
    tr_accumulate(&own->cost, cost);
    own->excess = MAX(own->excess, portion->ticks);
    if (cost == 0)
        return;
    const tr_comm_step *late = tr_graph_step(r->graph, c->cause);
    uint32_t place = tr_index_add(&r->places, tr_pair_key(late->track, portion->path));
    tr_sums_add(&r->direct, place, c->felt_in, 0, direct);
    tr_sums_add(&r->ends, place, late->path, 0, cost);
}

/* The shares are differences of rounded sums, so no tick is lost. */
static void share_out(backward_replay *r, const claim *c, bool may_pass_on)
{
    tr_list_portions(&r->portions, r->graph, c->cause, c->since);
    double whole = (double)keep_excess(r, c);
    tr_ticks covered = 0, direct_so_far = 0, passed_so_far = 0;
    for (size_t i = 0; i < r->portions.count; i++) {
        const tr_portion *portion = &r->portions.items[i];
        if (portion->ticks == 0)
            continue;
        covered += portion->ticks;
        tr_ticks direct = tr_prorate(c->direct, (double)covered, whole) - direct_so_far;
        tr_ticks passed = tr_prorate(c->passed_on, (double)covered, whole) - passed_so_far;
        direct_so_far += direct;
        passed_so_far += passed;
        tr_accumulate(&passed, direct);
        if (portion->kind == TR_PORTION_WAIT && may_pass_on)
            tr_accumulate(&r->passed_on[portion->index], passed);
        else
            charge(r, c, portion, direct, passed);
    }
}

static void read_claim(void *data, const void *letter)
{
    backward_replay *r = data;
    const claim *c = letter;
    uint32_t *waiters = &r->intervals.waiters[c->cause];
    bool is_expected = *waiters > 0; /* or else its track has gone on, to break a cycle */
    if (c->direct > 0 || c->passed_on > 0)
        share_out(r, c, is_expected);
    uint32_t track = tr_graph_step(r->graph, c->cause)->track;
    if (is_expected && --*waiters == 0 && r->positions[track] == c->cause)
        g_array_append_val(r->ready, track);
}

static void run_ready_tracks(backward_replay *r)
{
    while (r->ready->len > 0) {
        uint32_t track = g_array_index(r->ready, uint32_t, r->ready->len - 1);
        g_array_set_size(r->ready, r->ready->len - 1);
        uint32_t *at = &r->positions[track];
        while (*at != TR_NO_STEP && r->intervals.waiters[*at] == 0) {
            *at = tr_graph_is_first(r->graph, *at) ? TR_NO_STEP : *at - 1;
            if (*at != TR_NO_STEP &&
                tr_graph_step(r->graph, *at)->until > tr_graph_step(r->graph, *at)->enter)
                send_claim(r, *at);
        }
    }
}

/* Records that contradict each other can form a cycle. Then the step that began last stops
 * expecting its waiters. False if all tracks are through. */
static bool break_cycle(backward_replay *r)
{
    uint32_t last = TR_NO_TRACK;
    tr_ticks last_enter = INT64_MIN;
    for (uint32_t t = 0; t < r->graph->excerpt.trace->tracks->len; t++) {
        uint32_t step = r->positions[t];
        if (step != TR_NO_STEP && tr_graph_step(r->graph, step)->enter > last_enter) {
            last = t;
            last_enter = tr_graph_step(r->graph, step)->enter;
        }
    }
    uint32_t chosen = tr_graph_elect(r->graph, last, last_enter);
    if (chosen == last && chosen != TR_NO_TRACK) {
        r->intervals.waiters[r->positions[chosen]] = 0;
        g_array_append_val(r->ready, chosen);
    }
    return chosen != TR_NO_TRACK;
}

static void run_backwards(backward_replay *r)
{
    for (uint32_t t = 0; t < r->graph->excerpt.trace->tracks->len; t++) {
        const tr_track_steps *own = &r->graph->track_steps[t];
        r->positions[t] = own->end_step > own->first_step ? own->end_step - 1 : TR_NO_STEP;
        g_array_append_val(r->ready, t);
    }
    do
        run_ready_tracks(r);
    while (tr_mail_deliver(&r->mail) || break_cycle(r));
}

static void add_account(GArray *delays, tr_index *rows, tr_delay place, account own)
{
    if (own.cost == 0)
        return;
    uint32_t row = tr_index_add(rows, tr_pair_key(place.track, place.path));
    if (row == delays->len)
        g_array_append_val(delays, place);
    tr_delay *delay = &g_array_index(delays, tr_delay, row);
    tr_accumulate(&delay->cost, own.cost);
    tr_accumulate(&delay->excess, own.excess);
    if (own.cost > delay->worst_cost) {
        delay->worst_cost = own.cost;
        delay->worst = place.worst;
    }
}

bool tr_is_function_name(const char *name)
{
    return !g_str_has_prefix(name, "!$omp") && !strstr(name, "+0x");
}

/* The first function on the way to `path` that is not on the way to `other`, or else `path`. */
static tr_node branch_towards(const tr_tree *paths, tr_node other, tr_node path)
{
    tr_node branch = path;
    for (tr_node own = path; own != other;) {
        if (own == TR_NO_NODE || other == TR_NO_NODE)
            return path;
        if (paths->depth[other] > paths->depth[own]) {
            other = paths->parent[other];
            continue;
        }
        branch = tr_is_function_name(paths->name[own]) ? own : branch;
        own = paths->parent[own];
    }
    return branch;
}

/* Of a place's sums. */
typedef struct {
    tr_ticks total, largest;
    tr_node path; /* that has the largest, or TR_NO_NODE */
} place_sums;

static place_sums *sum_places(tr_sums *sums, size_t count)
{
    place_sums *places = g_new(place_sums, count);
    for (size_t i = 0; i < count; i++)
        places[i] = (place_sums){.path = TR_NO_NODE};
    tr_sums_close(sums, NULL);
    for (const tr_sum *sum = sums->entries; sum != tr_sums_end(sums); sum++) {
        place_sums *own = &places[sum->row];
        tr_accumulate(&own->total, sum->amount);
        if (sum->amount > own->largest)
            *own = (place_sums){own->total, sum->amount, sum->column};
    }
    return places;
}

static void add_effects(backward_replay *r, GArray *delays)
{
    g_autofree place_sums *direct = sum_places(&r->direct, r->places.count),
                          *ends = sum_places(&r->ends, r->places.count);
    for (size_t i = 0; i < delays->len; i++) {
        tr_delay *delay = &g_array_index(delays, tr_delay, i);
        uint32_t place = tr_index_find(&r->places, tr_pair_key(delay->track, delay->path));
        delay->direct = direct[place].total;
        delay->felt = direct[place].largest;
        delay->felt_in = direct[place].path;
        delay->within =
            branch_towards(r->graph->excerpt.trace->paths, ends[place].path, delay->path);
    }
}

static GArray *list_delays(backward_replay *r)
{
    const tr_comm_graph *graph = r->graph;
    GArray *delays = g_array_new(false, false, sizeof(tr_delay));
    g_auto(tr_index) rows = {0};
    tr_ticks gap_start = 0;
    for (uint32_t s = 0, p = 0; s < graph->steps->len; s++) {
        const tr_comm_step *step = tr_graph_step(graph, s);
        tr_window time = tr_graph_recorded(graph, s);
        gap_start = tr_graph_is_first(graph, s) ? graph->excerpt.span.from : gap_start;
        tr_delay place = {.track = step->track,

                          .worst = {gap_start, time.from}};
        for (; p < step->end_piece; p++) {
            place.path = tr_graph_piece(graph, p)->path;
            add_account(delays, &rows, place, r->of_pieces[p]);
        }
        place.path = step->path;
        place.worst = time;
        add_account(delays, &rows, place, r->of_steps[s]);
        gap_start = time.to;
    }
    add_effects(r, delays);
    return delays;
}

GArray *tr_find_delays(const tr_comm_graph *graph)
{
    size_t paths = graph->excerpt.trace->paths->count;
    g_autofree uint32_t *positions = g_new(uint32_t, graph->excerpt.trace->tracks->len);
    g_autoptr(GArray) ready = g_array_new(false, false, sizeof(uint32_t));
    g_autofree tr_ticks *passed_on = g_new0(tr_ticks, graph->steps->len),
                        *own_times = g_new0(tr_ticks, paths),
                        *other_times = g_new0(tr_ticks, paths);
    g_autofree account *of_pieces = g_new0(account, graph->pieces->len),
                       *of_steps = g_new0(account, graph->steps->len);
    g_autofree claim *scratch = g_malloc(sizeof(claim) + paths * sizeof(path_time));
    backward_replay r = {graph,
                         tr_find_intervals(graph),
                         .positions = positions,
                         .ready = ready,
                         .passed_on = passed_on,
                         .of_pieces = of_pieces,
                         .of_steps = of_steps,
                         .own_times = own_times,
                         .other_times = other_times,
                         .claim = scratch};
    r.mail = tr_mail_new(graph->excerpt.team, read_claim, &r);
    run_backwards(&r);
    GArray *delays = list_delays(&r);
    tr_team_gather(graph->excerpt.team, delays);
    tr_mail_clear(&r.mail);
    tr_portions_clear(&r.portions);
    tr_sums_clear(&r.direct);
    tr_sums_clear(&r.ends);
    tr_index_clear(&r.places);
    tr_intervals_clear(&r.intervals);
    return delays;
}
