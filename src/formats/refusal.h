/* Why a file has no reader: what it holds, and what to do with it. */
#pragma once

#include "formats/reader.h"

/** A new text about a file for which tr_find_reader found none of this kind; NULL if nothing more
 * is known of it. */
char *tr_explain_unread(tr_reads kind, const tr_stream *in);
