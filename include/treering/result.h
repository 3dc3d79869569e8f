/* The table of an analysis, column by column. Every array is borrowed until the table is freed.
 * A column out of range gives NULL or 0. */
#ifndef TREERING_RESULT_H
#define TREERING_RESULT_H

#include <stddef.h>
#include <stdint.h>

#include <treering/common.h>

typedef struct tr_result tr_result;

/** For a table from tr_analysis_table; a task frees its own. Accepts NULL. */
TR_API void tr_result_free(tr_result *result);

/** Later releases may add types. Each has numbers, or codes, or both. */
typedef enum {
    TR_RESULT_NUMBER = 0,
    TR_RESULT_FLAG = 1, /**< Numbers: 0 for no, 1 for yes. */
    TR_RESULT_TEXT = 2, /**< Codes. */
    /** Codes of "main/solve", with a backslash before a slash or backslash in a name, and "" for
     *  the whole run. Its numbers are the nodes, if no option changed the tree. */
    TR_RESULT_PATH = 3,
    TR_RESULT_TEXT_LIST = 4,   /**< Codes of texts in which the byte 0x1F ends each item. */
    TR_RESULT_NUMBER_LIST = 5, /**< The same, and the items are numbers. */
} tr_result_type;

TR_API size_t tr_result_row_count(const tr_result *result);
TR_API size_t tr_result_column_count(const tr_result *result);

TR_API const char *tr_result_column_name(const tr_result *result, size_t column);
TR_API const char *tr_result_column_unit(const tr_result *result, size_t column); /**< Or "". */
TR_API tr_result_type tr_result_column_type(const tr_result *result, size_t column);

/** A number for each row, NaN where there is none; NULL for a column of texts. */
TR_API const double *tr_result_numbers(const tr_result *result, size_t column);

/** For each row an index into the column's texts, or -1; NULL for a column of numbers. */
TR_API const int32_t *tr_result_codes(const tr_result *result, size_t column);

/** The column's distinct texts, in UTF-8 and in the order of their first use. */
TR_API const char *const *tr_result_texts(const tr_result *result, size_t column, size_t *count);

#endif
