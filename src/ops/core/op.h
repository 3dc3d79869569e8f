/* An op is one question that treering answers: its options, how its analysis is computed, and how
 * that is shown. The command line, the C API and Python all ask through ops.
 *
 * One table of options serves parsing, --help, the man pages, completion and Python's keywords. An
 * option names its target by an offset, so each request has values of its own. */
#pragma once

#include <stddef.h>
#include <treering/analysis.h>

#include "base/error.h"

typedef struct tr_request tr_request;

typedef struct tr_output tr_output;

/** It follows from the C type of the target. */
typedef enum {
    TR_OPTION_FLAG,    /* bool */
    TR_OPTION_TEXT,    /* const char * */
    TR_OPTION_LIST,    /* GPtrArray * of texts, which is never NULL; the option is repeatable */
    TR_OPTION_INTEGER, /* int or an enum; a choice, if the option's `value` lists choices */
    TR_OPTION_NUMBER,  /* double, or `count` of them */
} tr_option_kind;

/** Which struct holds the target. */
typedef enum {
    TR_IN_OP,     /* the op's own options */
    TR_IN_STUDY,  /* tr_study_options */
    TR_IN_OUTPUT, /* tr_output_options, which change only how an analysis is shown */
} tr_option_home;

/** How many words an option with a list takes. */
typedef enum {
    TR_ONE_WORD,
    TR_WORDS,     /* all up to the next option, or the path of a file or folder */
    TR_ALL_WORDS, /* paths too */
} tr_option_greed;

typedef struct {
    const char *name;
    const char *value; /* its name in the help; for a choice, the choices, as in "min|max" */
    const char *help;
    char letter;

    tr_option_kind kind;
    tr_option_home home;
    size_t offset;

    tr_option_greed greed;
    int first;       /* what a choice's first word stands for; the others count on from it */
    int count;       /* of the numbers; 0 means one */
    double min, max; /* the range of an integer or a number, if they differ */
    double usual;    /* the value of an integer or a number that is not given */
} tr_option;

// clang-format off
/** The designators that make `member` of the struct `type` an option's target. */
#define TR_FIELD(type, member)                                                                     \
    .offset = offsetof(type, member),                                                              \
    .kind = _Generic(((type *)0)->member, bool: TR_OPTION_FLAG, const char *: TR_OPTION_TEXT,      \
                     GPtrArray *: TR_OPTION_LIST, int: TR_OPTION_INTEGER,                          \
                     unsigned: TR_OPTION_INTEGER, double: TR_OPTION_NUMBER,                        \
                     double *: TR_OPTION_NUMBER)
#define TR_OWN(member) TR_FIELD(options, member) /* where the file calls its struct `options` */
#define TR_STUDY(member) TR_FIELD(tr_study_options, member), .home = TR_IN_STUDY
#define TR_OUTPUT(member) TR_FIELD(tr_output_options, member), .home = TR_IN_OUTPUT
// clang-format on

typedef struct {
    const char *title;        /* NULL to go on under the last one */
    const tr_option *options; /* up to one without a name */
    size_t offset;            /* within the op's options, of the struct that the table describes */
} tr_section;

enum { TR_MAX_SECTIONS = 14 };

typedef struct tr_op {
    const char *name; /* for one of a group, both words: "history add" */
    const char *operands;
    const char *summary;
    const char *examples;
    tr_section sections[TR_MAX_SECTIONS];
    size_t options_size, result_size;

    /** Computes the analysis: fills `analysis->result`, which starts as zeros. */
    bool (*run)(tr_request *request, tr_analysis *analysis, GError **error);
    /** Shows it as text, Markdown, CSV or JSON; or as HTML, if the op `makes_page`. */
    bool (*write)(const tr_analysis *analysis, tr_output *out, GError **error);
    /** Shows it as a picture. */
    bool (*draw)(const tr_analysis *analysis, tr_output *out, GError **error);
    /** Writes the files and the output that the options ask for, where tr_deliver's way is not the
     *  op's. */
    bool (*deliver)(const tr_analysis *analysis, GError **error);
    bool makes_page;

    /* For a group, up to a NULL. The group's own `run`, if any, is for when no member is named. */
    const struct tr_op *const *members;
} tr_op;

static inline bool tr_option_is_choice(const tr_option *option)
{
    return option->kind == TR_OPTION_INTEGER && strchr(option->value, '|');
}

/** A new array of tr_option: those of all sections, with offsets from the start of their homes. */
GArray *tr_op_options(const tr_op *op);

/** True if `table` is one of the op's sections. */
bool tr_op_has_section(const tr_op *op, const tr_option *table);

/** A new array of `ops`, which end in NULL, with each group's members after it. */
GPtrArray *tr_list_ops(const tr_op *const *ops);

/** "add" for `history add`. */
const char *tr_op_last_word(const tr_op *op);
