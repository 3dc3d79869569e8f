/* The folder of an assessment's runs. An unfinished assessment goes on where it was, but no run
 * ever counts for another command, or for a program that has been built again. */
#pragma once

#include "measure/assess/examine.h"

/** The request's folder, or without one, the first of assessment, assessment-2, ... that is new or
 *  can go on. A new string; NULL if the request's own cannot be used. */
char *tr_choose_folder(const tr_examination *request, GError **error);

/** A new text: a hash of the command's programs, scripts and own libraries as they are now. */
char *tr_hash_build(char *const *command);

typedef enum {
    TR_FOLDER_USED,     /* it holds the request's runs */
    TR_FOLDER_RESERVED, /* the request's job may still be in the queue */
} tr_folder_mark;

bool tr_mark_folder(const tr_examination *request, tr_folder_mark mark, GError **error);
void tr_unmark_folder(const tr_examination *request, tr_folder_mark mark);
