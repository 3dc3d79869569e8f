/* A JSON document as one flat array of values, in the order of the text.
 *
 * An array or object is followed by all that it holds; an object holds a key, its value, a key, its
 * value. The bare NaN and Infinity that Python writes are numbers. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "base/str.h"

G_BEGIN_DECLS

#include "base/stream.h"

typedef enum {
    TR_JSON_NULL,
    TR_JSON_BOOL,
    TR_JSON_NUMBER,
    TR_JSON_STRING,
    TR_JSON_ARRAY,
    TR_JSON_OBJECT,
} tr_json_type;

typedef struct {
    tr_json_type type;
    uint32_t offset; /* where its text starts in the source */
    union {
        double number; /* 0 or 1 for a bool */
        const char *string;
        struct {
            uint32_t count; /* of items, or of keys */
            uint32_t span;  /* values from this one to its last descendant */
        } items;
    };
} tr_json;

typedef struct tr_json_doc tr_json_doc;

/** Parses `source`, which must be followed by 64 readable bytes and outlive the document.
 *  `name`, borrowed as well, starts every error message. */
tr_json_doc *tr_json_parse(tr_str source, const char *name, GError **error);

/** The same for a text without such room, which it gets; and for the rest of a stream, which is
 * NULL if it could not be opened. */
tr_json_doc *tr_json_parse_string(GString *source, const char *name, GError **error);
tr_json_doc *tr_json_read(tr_stream *in, GError **error);

void tr_json_free(tr_json_doc *doc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_json_doc, tr_json_free)

const tr_json *tr_json_root(const tr_json_doc *doc);

/** A scalar as it was written, so that 1.10 stays 1.10; a string's content. */
tr_str tr_json_text(const tr_json_doc *doc, const tr_json *value);

/** Puts "NAME:LINE:COLUMN: " before an error that is set, and returns false. */
bool tr_json_blame(const tr_json_doc *doc, const tr_json *value, GError **error);

#define tr_json_fail(error, doc, value, ...)                                                       \
    (g_set_error(error, TR_ERROR, TR_ERROR_INPUT, __VA_ARGS__), tr_json_blame(doc, value, error),  \
     false)

/** What follows `value` and all that it holds. */
static inline const tr_json *tr_json_next(const tr_json *value)
{
    return value + (value->type >= TR_JSON_ARRAY ? value->items.span : 1);
}

/** Visits an array's items, or an object's keys; a key's value is at `key + 1`. */
#define TR_JSON_EACH(item, container)                                                              \
    for (const tr_json *item = (container) + 1; (item) < tr_json_next(container);                  \
         (item) = tr_json_next((item) + ((container)->type == TR_JSON_OBJECT)))

/** The member `key` of `object`, if it has this type. NULL also if `object` is NULL or no object.
 */
const tr_json *tr_json_get(const tr_json *object, const char *key, tr_json_type type);

/** A member's string, or NULL; a member's number, or NaN. */
const char *tr_json_string_in(const tr_json *object, const char *key);
double tr_json_number_in(const tr_json *object, const char *key);

G_END_DECLS
