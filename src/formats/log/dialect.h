/* How one program prints its timers: a list of rules, each a template (template.h) and what a line
 * that matches it does. A dialect is one file in dialects/, and one line in dialects.c.
 *
 * The fields {region}, {time}, {min}, {max}, {own}, {own_min}, {own_max}, {cpu} and {calls} give a
 * timer. Without {region}, the values are the whole run's, or those of the last {timer}. {parent}
 * and {indent} nest timers, {rank} says whose they are, and {value} is a figure of merit. A field
 * that starts with "_" is a number for the rule's own function. Any other field is a setting. */
#pragma once

#include "formats/log/timers.h"

typedef enum {
    /* A file is in a dialect if it has a line of one of these three kinds. Until then, only they
     * and the early rules are tried. */
    TR_STARTS = 1 << 0,  /* the program's banner, and so a new run */
    TR_REPORTS = 1 << 1, /* a library's report: a new run, unless its timers continue the last's */
    TR_TELLS = 1 << 2,   /* nothing more than that it is this dialect */
    TR_EARLY = 1 << 3,   /* settings that come before the banner or the report */
    TR_LATE = 1 << 4,    /* and that may also come after it */

    TR_BEGINS = 1 << 5, /* a run has failed if no line that ends follows */
    TR_ENDS = 1 << 6,
    TR_FAILS = 1 << 7,
    TR_CLOSES = 1 << 8,  /* the table, if that has had a row; otherwise the line does nothing */
    TR_OUTSIDE = 1 << 9, /* the rule is not tried in a table */

    TR_REPLACES = 1 << 10, /* a timer's earlier values, in place of adding to them */
    TR_OVERLAPS = 1 << 11, /* see tr_timer */
    TR_REPEATS = 1 << 12,  /* within its line */
} tr_rule_effect;

typedef struct {
    const char *template;
    unsigned does;
    /* A dialect's tables are bits. In a table every line is tried; elsewhere only those with a
     * rule's longest text, which should have seven bytes or more. */
    unsigned in, opens;
    const char *cue; /* in place of that text, where the template has no telling one */
    tr_merit merit;
    /** Takes a line's timer, where the usual way does not do. */
    void (*take)(tr_timers *t, const tr_match *match);
} tr_rule;

typedef struct {
    const char *name;      /* of the format */
    const char *program;   /* unless the setting "application_name" names it */
    const tr_rule *rules;  /* up to one without a template; the first that gives a timer counts */
    const char *separator; /* of the parts of a region's name, if these nest */
    double unit_seconds;   /* of times, or 0 for 1 */
    bool needs_whole;      /* a run that does not give its whole time has failed */
    bool writes_twice;     /* to a file of its own, and to the screen */
    void (*finish)(tr_timers *t);
} tr_dialect;

#define TR_RATE(name)                                                                              \
    {                                                                                              \
        name, name, TR_BETTER_HIGHER                                                               \
    }

extern const tr_dialect tr_dialect_amrex, tr_dialect_cp2k, tr_dialect_dealii, tr_dialect_espresso,
    tr_dialect_gptl, tr_dialect_gromacs, tr_dialect_lammps, tr_dialect_parthenon, tr_dialect_petsc,
    tr_dialect_teuchos, tr_dialect_vasp;

/** Up to a NULL. */
extern const tr_dialect *const TR_DIALECTS[];
