/* The words that names are made of, and what each can stand for. meaning.c puts them together. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/** Bits; a word may have several. */
typedef enum {
    /* What a run has. */
    TR_WORD_RANK = 1 << 0,
    TR_WORD_THREAD = 1 << 1,
    TR_WORD_CORE = 1 << 2,
    TR_WORD_GPU = 1 << 3,
    TR_WORD_NODE = 1 << 4,
    TR_WORD_NUMBER = 1 << 5, /* may stand beside those in the name of a count */
    /* What it does. */
    TR_WORD_SIZE = 1 << 6,
    TR_WORD_WORK = 1 << 7,  /* grows with the problem */
    TR_WORD_STEP = 1 << 8,  /* does not */
    TR_WORD_PHASE = 1 << 9, /* a part of a run */
    TR_WORD_OVERHEAD = 1 << 10,
    TR_WORD_REPEAT = 1 << 11,
    TR_WORD_VARIANT = 1 << 12, /* a way to build or run it, or a limit that is set */
    /* What is measured. */
    TR_WORD_TIME = 1 << 13,
    TR_WORD_TIME_UNIT = 1 << 14,
    TR_WORD_WHOLE = 1 << 15,
    TR_WORD_PROCESSOR_TIME = 1 << 16,
    TR_WORD_REFERENCE = 1 << 17, /* what a run is compared with */
    TR_WORD_RATE = 1 << 18,
    TR_WORD_MERIT = 1 << 19,
    TR_WORD_SPEEDUP = 1 << 20,
    TR_WORD_EFFICIENCY = 1 << 21,
    TR_WORD_COST = 1 << 22,
    TR_WORD_CALLS = 1 << 23,
    TR_WORD_SHARE = 1 << 24,
    TR_WORD_SPREAD = 1 << 25,
    TR_WORD_IDEAL = 1 << 26,
    TR_WORD_VALUE = 1 << 27,
    /* Grammar. */
    TR_WORD_PER = 1 << 28,
    TR_WORD_STATISTIC = 1 << 29,
    TR_WORD_DIGITS = 1 << 30,
} tr_word_class;

typedef struct {
    char text[24]; /* in lower case, and cut to fit */
    uint32_t classes;
} tr_word;

typedef struct {
    tr_word at[24]; /* a longer name loses its end */
    size_t count;
} tr_words;

/** Parts a name at punctuation, around digits, and between known words that are run together, as
 *  in "numthreads". "/" is the word "per", "%" is "percent" and "#" is "number". */
void tr_split_words(const char *name, tr_words *words);
