/* Follows one dialect through the lines of a log, and collects its runs. */
#pragma once

#include "formats/log/cues.h"
#include "formats/log/dialect.h"

/** What a log held. */
typedef struct {
    const tr_dialect *dialect;
    tr_timers *timers;
    bool has_failed;
} tr_logged_run;

/** Is told of each line that a rule takes. */
typedef struct {
    void (*see)(void *data, const tr_rule *rule, const tr_match *match, size_t line_number);
    void *data;
} tr_watcher;

typedef struct {
    tr_str text;
    tr_str bare;   /* without the label that a launcher may have put before it */
    tr_str rank;   /* in that label */
    size_t number; /* only while there is a watcher */
    bool is_cut;   /* the file ends in it */
} tr_log_line;

typedef struct tr_listener tr_listener;

/** It adds to `runs`, an array of tr_logged_run. `watcher` may be NULL. */
tr_listener *tr_listener_new(const tr_dialect *dialect, GArray *runs, const tr_watcher *watcher);
void tr_listener_free(tr_listener *l);

/** Adds the texts by which to find the lines that it needs outside tables. They change once it has
 *  recognised its dialect. */
void tr_listener_add_cues(const tr_listener *l, tr_cues *cues);
bool tr_listener_has_recognised(const tr_listener *l);
bool tr_listener_is_in_table(const tr_listener *l);

void tr_listener_take(tr_listener *l, const tr_log_line *line);

/** The scheduler has killed the job. That spoils a run whose last report may not be its last. */
void tr_listener_take_kill(tr_listener *l);

void tr_listener_finish(tr_listener *l);
