/* Metadata from the names of files and folders. */
#pragma once

#include "base/error.h"

/** Compiles a pattern such as "lulesh-{ranks}cores.json": {KEY} takes a value and * stands for
 *  anything, neither across a slash. With `whole_path` it has to match from the start of a path;
 *  otherwise from the start of any name in it. */
GRegex *tr_name_pattern_new(const char *pattern, bool whole_path, GError **error);

typedef enum { TR_FITS_NOT, TR_FITS_FOLDER, TR_FITS_FILE } tr_fit;

/** Whether the pattern fits a file, or a folder above it. If so, appends "KEY=VALUE" texts. */
tr_fit tr_name_pattern_apply(const GRegex *regex, const char *pattern, const char *path,
                             GPtrArray *metadata);

/** If `path` names no file but is a pattern: a new path of the folder to search. Otherwise NULL. */
char *tr_name_pattern_folder(const char *path);

/** A new array of the "KEY=VALUE" texts in a folder's name like "lulesh.p27.size30.r2". */
GPtrArray *tr_folder_parameters(const char *name);
