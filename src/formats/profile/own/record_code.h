/* The "code" of a sampled run's record: the lines and instructions of its hottest functions. */
#pragma once

#include "base/json.h"
#include "base/json_writer.h"
#include "data/profile/code.h"

void tr_put_record_code(tr_json_writer *w, const tr_code *code);

/** NULL if the record's `profile` has none. What is malformed in it is left out. */
tr_code *tr_read_record_code(const tr_json *profile);
