/* What a log has said about one run so far: a tree of timers, settings, and figures of merit. */
#pragma once

#include "data/profile/run.h"
#include "formats/log/template.h"

/** The fields of a template that give a timer's values. Times are in seconds. */
typedef enum {
    TR_TIMER_TIME, /* with all that it calls; the mean over the ranks, where the log has that */
    TR_TIMER_MIN,
    TR_TIMER_MAX,
    TR_TIMER_OWN, /* the same three, without what it calls */
    TR_TIMER_OWN_MIN,
    TR_TIMER_OWN_MAX,
    TR_TIMER_CPU,
    TR_TIMER_CALLS,
    TR_TIMER_VALUES,
} tr_timer_value;

typedef struct {
    double value[TR_TIMER_VALUES]; /* NaN if the log has none, and infinite if it is unreadable */
    bool overlaps; /* it is inside other timers or runs beside them, so it is no share of the run */
} tr_timer;

typedef struct {
    const char *name, *unit;
    tr_better better;
    double value; /* in a rule: the factor from the log's number to the unit, or 0 for 1 */
} tr_merit;

#define TR_WHOLE_TIMER ((tr_node)0)

typedef struct {
    tr_tree *tree;        /* its root is TR_WHOLE_TIMER */
    GArray *timers;       /* by node */
    GHashTable *latest;   /* from a name to the newest node that has it */
    GHashTable *by_rank;  /* timers that the log gives for each rank */
    GHashTable *settings; /* of texts */
    GArray *merits;
    tr_notes *notes;
    GError *error; /* past the limits on trees */

    tr_node parent;  /* of the timers that follow */
    tr_node named;   /* which gets the values of a line that names no region */
    GArray *indents; /* of the timers that are open, where indentation nests them */
    /* For a dialect's own functions. */
    GArray *held;
    size_t stages;
    bool are_overlapping, starts_block;
} tr_timers;

/** A timer that waits for its parent, in a log that prints that last. */
typedef struct {
    char name[16];
    tr_timer timer;
} tr_held_timer;

tr_timers *tr_timers_new(void);
void tr_timers_free(tr_timers *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_timers, tr_timers_free)

static inline tr_timer *tr_timer_at(const tr_timers *t, tr_node node)
{
    return &g_array_index(t->timers, tr_timer, node);
}

/** True if a field says something about a timer or a figure, and so is no setting. */
bool tr_is_timer_field(const char *name);

/** The values in a line. `usual_seconds` is the unit of times that have none after them. */
tr_timer tr_timer_of(const tr_match *match, double usual_seconds);
bool tr_timer_is_empty(const tr_timer *timer);

/** The child with this name, added if it is new. Past the limits, it is `parent`, and an error. */
tr_node tr_timers_child(tr_timers *t, tr_node parent, tr_str name);

/** The same below the last timer that is indented less. */
tr_node tr_timers_indented(tr_timers *t, size_t indent, tr_str name);

/** The newest timer of this name, anywhere; or TR_NO_NODE. */
tr_node tr_timers_find(const tr_timers *t, tr_str name);

void tr_timers_add(tr_timers *t, tr_node node, tr_timer timer);

/** Replaces those values that `timer` has. */
void tr_timers_set(tr_timers *t, tr_node node, tr_timer timer);

/** Adds or replaces one rank's values. */
void tr_timers_put_rank(tr_timers *t, tr_node node, uint32_t rank, tr_timer timer, bool replaces);

/** Turns the ranks' values into means and extremes. */
void tr_timers_fold_ranks(tr_timers *t);

void tr_timers_set_merit(tr_timers *t, tr_merit merit);
void tr_timers_set_number(tr_timers *t, const char *key, double number);

/** A setting's number, or NaN. */
double tr_timers_number(const tr_timers *t, const char *key);

bool tr_timers_are_empty(const tr_timers *t);

/** True if `later` reports the same timers again, after they have run on. */
bool tr_timers_continue(const tr_timers *earlier, const tr_timers *later);
