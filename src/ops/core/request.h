/* One question, as it was asked: an op, its inputs, the values of its options, and where the answer
 * goes. An op may change its request while it runs. */
#pragma once

#include <stdio.h>

#include "data/profile/study.h"
#include "data/trace/team.h"
#include "ops/core/op.h"
#include "ops/core/study_options.h"
#include "render/table.h"

enum { TR_NOT_GIVEN = -1 };

typedef enum { TR_COLOUR_AUTO, TR_COLOUR_ALWAYS, TR_COLOUR_NEVER } tr_colour_use;

typedef struct {
    const char *path;
    int format; /* a tr_format, or TR_NOT_GIVEN */
    int top;    /* or TR_NOT_GIVEN */
    tr_colour_use colour;
    bool quiet;

    int chart; /* which of the op's charts */
    const char *title, *x_label, *y_label;
    double size_in[2], y_limits[2], font_pt;
    bool log_y, no_legend;
} tr_output_options;

/** What gets the output that goes to no file. */
typedef struct {
    FILE *stream;
    bool is_terminal;
    tr_table_taker take; /* if set, it gets the table of CSV, unless a format or a file is named */
} tr_destination;

/** A study in memory, among the inputs. */
typedef struct {
    const char *word; /* that stands for it; told from a path by its address */
    const tr_study *study;
    const bool *runs, *nodes; /* which of them count; NULL for all */
} tr_held_study;

struct tr_request {
    const tr_op *op;
    GPtrArray *inputs;   /* texts: paths, or words that stand for held studies */
    guint options_ended; /* how many of the inputs came before a "--" */
    GArray *held;        /* of tr_held_study, whose studies have to outlive the run of the op */

    void *options; /* the op's own */
    tr_study_options study;
    tr_output_options output;
    GArray *known; /* tr_op_options(op) */

    tr_destination destination;
    bool is_drawn;         /* a picture is wanted */
    bool serves_all_forms; /* other forms than the one asked for may be rendered later */
    bool is_command_line;  /* so it may run programs, and the last of a repeated option counts */
    char **argv;           /* the whole command line; borrowed, and NULL for a typed call */
    const tr_team *team;   /* the processes that answer together, in treering-mpi; or NULL */

    tr_notes *notes; /* that have not been told yet */
    GStringChunk *strings;
};

/** With no inputs, and each option at its usual value. */
tr_request *tr_request_new(const tr_op *op);
void tr_request_free(tr_request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_request, tr_request_free)

/** A copy of `text`, which may be NULL, that lives as long as the request. */
const char *tr_request_keep(tr_request *request, const char *text);

/** The study that an input stands for; NULL for a path. */
const tr_held_study *tr_held_study_of(const tr_request *request, const char *input);

/** Where the request has the value of one of its `known` options. */
void *tr_option_target(const tr_request *request, const tr_option *option);

bool tr_option_is_given(const tr_request *request, const tr_option *option);

/** The known option of this name, or NULL. */
const tr_option *tr_find_option(const tr_request *request, const char *name);

/** The name of the first option of `table` that was given, or NULL. */
const char *tr_first_given(const tr_request *request, const tr_option *table);

/** Hands the notes so far to the caller, unless the request is quiet, and forgets them. */
void tr_tell_notes(const tr_request *request, tr_notes *notes);

/** Whether this process is the one that gives the result. */
static inline bool tr_is_root_rank(const tr_request *request)
{
    return !request->team || request->team->self == 0;
}
