/* The folder of an assessment's runs. An unfinished assessment goes on where it was, but no run
 * ever counts for another command, or for a program that has been built again. */
#pragma once

#include "measure/assess/examine.h"

/** The request's folder, or without one, the first of assessment, assessment-2, ... that is new or
 *  can go on. A new string; NULL if the request's own cannot be used. */
char *tr_choose_folder(const tr_examination *request, GError **error);

/** Marks the folder as holding this request's runs; or no longer, since none of them succeeded. */
bool tr_claim_folder(const tr_examination *request, GError **error);
void tr_release_folder(const tr_examination *request);
