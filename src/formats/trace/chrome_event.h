/* One event of a Chrome trace. */
#pragma once

#include "base/json.h"

/** The members that matter; NULL if absent. All but `args` are strings or numbers. */
typedef struct {
    const tr_json_doc *doc;
    const tr_json *name, *category, *phase, *start, *duration, *pid, *tid, *id, *args;
} tr_chrome_event;

/** "" for anything but a string. */
static inline const char *tr_chrome_string(const tr_json *value)
{
    return value && value->type == TR_JSON_STRING ? value->string : "";
}
