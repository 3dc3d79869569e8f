#include "base/xml.h"

#include <expat.h>

#include "base/bounds.h"

typedef struct {
    XML_Parser expat;
    tr_xml_handler handler;
    GString *text;
    size_t depth;
    GError *error;
} parser;

static void stop_unless(parser *p, bool ok)
{
    if (!ok)
        XML_StopParser(p->expat, false);
}

static void on_open(void *data, const char *name, const char **attributes)
{
    parser *p = data;
    g_string_truncate(p->text, 0);
    if (p->error)
        return;
    if (++p->depth > TR_MAX_DEPTH)
        stop_unless(p, tr_fail(&p->error, TR_ERROR_INPUT, "XML nested past the limit of %d levels",
                               TR_MAX_DEPTH));
    else if (p->handler.open)
        stop_unless(p, p->handler.open(p->handler.data, name, attributes, &p->error));
}

static void on_close(void *data, const char *name)
{
    parser *p = data;
    p->depth--;
    if (!p->error && p->handler.close)
        stop_unless(p, p->handler.close(p->handler.data, name, p->text->str, &p->error));
    g_string_truncate(p->text, 0);
}

static void on_text(void *data, const char *text, int size)
{
    parser *p = data;
    if (p->text->len <= TR_MAX_LINE_BYTES)
        g_string_append_len(p->text, text, size);
    else if (!p->error)
        stop_unless(p,
                    tr_fail(&p->error, TR_ERROR_INPUT, "a text is longer than the limit of %d MiB",
                            TR_MAX_LINE_BYTES >> 20));
}

static void on_entity(void *data, const char *name, int is_parameter G_GNUC_UNUSED,
                      const char *value G_GNUC_UNUSED, int size G_GNUC_UNUSED,
                      const char *base G_GNUC_UNUSED, const char *system G_GNUC_UNUSED,
                      const char *public G_GNUC_UNUSED, const char *notation G_GNUC_UNUSED)
{
    parser *p = data;
    if (!p->error)
        stop_unless(p, tr_fail(&p->error, TR_ERROR_INPUT,
                               "the XML declares the entity '%.60s'; entities are not expanded",
                               name));
}

static void start(parser *p, tr_xml_handler handler)
{
    *p = (parser){.expat = XML_ParserCreate(NULL), .handler = handler, .text = g_string_new(NULL)};
    XML_SetUserData(p->expat, p);
    XML_SetElementHandler(p->expat, on_open, on_close);
    XML_SetEntityDeclHandler(p->expat, on_entity);
    if (handler.close)
        XML_SetCharacterDataHandler(p->expat, on_text);
}

static void clear(parser *p)
{
    XML_ParserFree(p->expat);
    g_string_free(p->text, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parser, clear)

/* An empty `text` ends the document. */
static bool feed(parser *p, tr_str text, const char *name, GError **error)
{
    if (XML_Parse(p->expat, text.at, (int)text.size, text.size == 0) == XML_STATUS_OK)
        return true;
    if (!p->error && text.size == 0)
        (void)tr_fail(&p->error, TR_ERROR_INPUT, "the XML ends unfinished: the file is cut off");
    else if (!p->error)
        (void)tr_fail(&p->error, TR_ERROR_INPUT, "invalid XML: %s",
                      XML_ErrorString(XML_GetErrorCode(p->expat)));
    g_propagate_prefixed_error(error, p->error, "%s:%lu: ", name,
                               (unsigned long)XML_GetCurrentLineNumber(p->expat));
    return false;
}

bool tr_xml_parse(tr_str text, const char *name, tr_xml_handler handler, GError **error)
{
    enum { PIECE = 1 << 20 }; /* expat copies what it is given */
    g_auto(parser) p;
    start(&p, handler);
    for (size_t done = 0; done < text.size; done += PIECE)
        if (!feed(&p, (tr_str){text.at + done, MIN(text.size - done, PIECE)}, name, error))
            return false;
    return feed(&p, tr_str_of(""), name, error);
}

bool tr_xml_read(tr_stream *in, tr_xml_handler handler, GError **error)
{
    g_auto(parser) p;
    start(&p, handler);
    for (tr_str chunk; tr_stream_chunk(in, &chunk);)
        if (!feed(&p, chunk, tr_stream_path(in), error))
            return false;
    return tr_stream_ok(in, error) && feed(&p, tr_str_of(""), tr_stream_path(in), error);
}

const char *tr_xml_text(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (**attributes == *name && strcmp(*attributes, name) == 0)
            return attributes[1];
    return NULL;
}

bool tr_xml_index(const char **attributes, const char *name, uint32_t *index, GError **error)
{
    const char *text = tr_xml_text(attributes, name), *p = text;
    uint64_t number = 0;
    for (; p && g_ascii_isdigit(*p) && number < UINT32_MAX; p++)
        number = 10 * number + (uint64_t)(*p - '0');
    *index = (uint32_t)number;
    return (p != text && !*p && number < UINT32_MAX) ||
           tr_fail(error, TR_ERROR_INPUT, "expected a whole number for '%s', found '%.60s'", name,
                   text ? text : "");
}
