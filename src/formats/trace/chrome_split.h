/* Cuts a Chrome trace into events, since the file may be huge and by its own rules not quite JSON:
 * the array may lack its end or have a comma before it, and strings may hold control characters. */
#pragma once

#include "base/json.h"
#include "base/stream.h"

typedef struct {
    void *data;
    /** Fails without naming the file. */
    bool (*event)(void *data, const tr_json_doc *doc, const tr_json *event, GError **error);
    /** A member beside `traceEvents`, unless it is large or no valid JSON. */
    void (*member)(void *data, const char *key, const tr_json_doc *doc, const tr_json *value);
} tr_chrome_handler;

/** If the file is cut off, hands over its whole events and sets `cut` to say so. */
bool tr_chrome_split(tr_stream *in, const tr_chrome_handler *handler, GError **cut, GError **error);
