/* XML as a stream of elements, through expat. Documents that declare entities are refused: no
 * profiler writes them, and they can expand without bound or name other files. */
#pragma once

#include "base/stream.h"

/** Either callback may be NULL. One that fails ends the parse, and its error gets the place. */
typedef struct {
    /** `attributes` holds a name, its value, a name, its value, NULL. */
    bool (*open)(void *data, const char *name, const char **attributes, GError **error);
    /** `text` is what came since the last tag. */
    bool (*close)(void *data, const char *name, const char *text, GError **error);
    void *data;
} tr_xml_handler;

/** `name` starts every error message. */
bool tr_xml_parse(tr_str text, const char *name, tr_xml_handler handler, GError **error);
bool tr_xml_read(tr_stream *in, tr_xml_handler handler, GError **error);

/** The value of an attribute, or NULL. */
const char *tr_xml_text(const char **attributes, const char *name);

/** Fails unless the attribute is there, and is a whole number below 2^32. */
bool tr_xml_index(const char **attributes, const char *name, uint32_t *index, GError **error);
