/* Where the hottest functions of a sampled run spent their own time: by line, and by kind of
 * instruction. All times are CPU seconds, added over the ranks and threads. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/** The first five are floating-point arithmetic, or for vectors integer arithmetic too. */
typedef enum {
    TR_MIX_SCALAR,
    TR_MIX_VECTOR_128,
    TR_MIX_VECTOR_256,
    TR_MIX_VECTOR_512,
    TR_MIX_VECTOR_SCALABLE, /* SVE, whose width is the processor's */
    TR_MIX_MEMORY,          /* any instruction that reads or writes it, so also some of the above */
    TR_MIX_DECODED,         /* all */
    TR_INSTRUCTION_KINDS
} tr_instruction_kind;

extern const char *const TR_INSTRUCTION_WORDS[TR_INSTRUCTION_KINDS];

/** A loop's time, shared among its instructions evenly, and added up by their kind. */
typedef struct {
    double seconds[TR_INSTRUCTION_KINDS];
} tr_mix;

void tr_mix_add(tr_mix *sum, const tr_mix *mix, double factor);

/** Whether enough of code that took `seconds` was decoded to judge by it. */
bool tr_mix_is_known(const tr_mix *mix, double seconds);

/** The time of all vector instructions. */
double tr_mix_vector(const tr_mix *mix);

/** The width that most of that time has: "256 bits". NULL if there is none. */
const char *tr_mix_width(const tr_mix *mix);

/** The same as a number; NaN also for SVE. */
double tr_mix_bits(const tr_mix *mix);

/** Its texts are interned for good, as are those below. */
typedef struct {
    const char *file;
    int number;
    double seconds;
} tr_line;

typedef struct {
    const char *name, *module;
    double seconds;
    GArray *lines; /* of tr_line, by file and number; empty without debugging information */
    tr_mix mix;
} tr_function;

typedef struct tr_code {
    double samples;    /* that fell outside the wrapped calls */
    double dropped;    /* further ones, whose stacks could not be read */
    double seconds;    /* of all functions, also those that are not listed */
    GArray *functions; /* of tr_function, the hottest first */
} tr_code;

tr_code *tr_code_new(void);
tr_code *tr_code_ref(tr_code *code); /* accepts NULL */
void tr_code_unref(tr_code *code);

/** The CPU time that one sample stands for. 0 if there is none; `code` may be NULL. */
double tr_code_period(const tr_code *code);

/** The result lasts until the next one is added. */
tr_function *tr_code_add_function(tr_code *code, const char *name, const char *module);

/** NULL if it is not listed. `code` may be NULL. */
const tr_function *tr_code_function(const tr_code *code, const char *name);

/** Of all listed functions. */
tr_mix tr_code_mix(const tr_code *code);
