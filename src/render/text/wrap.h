/* Breaking text into lines. Widths are in terminal columns, and all text is printable. */
#pragma once

#include <glib.h>
#include <stdio.h>

/** The width that output to `stream` should keep to, or 0 for no limit. That is COLUMNS if it is
 *  set, or else the terminal's width, or else `otherwise`. A NULL stream stands for a file. */
size_t tr_output_width(FILE *stream, size_t otherwise);

enum { TR_USUAL_WIDTH = 80 };

/** Appends `text` and a line end to a line that may have been begun. It breaks at blanks, and the
 *  further lines start with `indent` blanks. A word is never broken, so a path can be copied. */
void tr_append_wrapped(GString *out, const char *text, size_t indent, size_t width);

/** The same for a shell command. It breaks outside quotes and comments, with a backslash. */
void tr_append_command(GString *out, const char *command, size_t width);

/** A new array of the lines of `text` in a cell. A word that is wider than the cell is broken. */
GPtrArray *tr_wrap_cell(const char *text, size_t width);

/** The end of the longest start of `text` that fits into `width`. */
const char *tr_text_head(const char *text, size_t width);

/** A copy of `text`, which ends early, in "…", if it is wider than `room`. */
char *tr_text_without_end(const char *text, size_t room);
