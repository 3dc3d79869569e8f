#include "report/page.h"

#include <zlib.h>

#include "base/number.h"
#include "base/text.h"

/* Generated from web/ by cmake/Page.cmake. The script is empty in a build without it. */
extern const char tr_page_style[], tr_page_script[];

tr_page *tr_page_new(const char *title, tr_notes *notes)
{
    tr_page *page = g_new(tr_page, 1);
    *page = (tr_page){.title = g_strdup(title),
                      .facts = g_ptr_array_new_with_free_func(g_free),
                      .findings = g_string_new(NULL),
                      .sections = g_string_new(NULL),
                      .notes = notes,
                      .json = {.out = g_string_new(NULL)},
                      .cap = TR_PAGE_DATA_BYTES,
                      .arrays = g_byte_array_new(),
                      .offsets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    tr_json_open_flat(&page->json, NULL, '{');
    return page;
}

void tr_page_free(tr_page *page)
{
    g_clear_pointer(&page->questions, g_hash_table_unref);
    g_free(page->words);
    g_free(page->title);
    g_ptr_array_unref(page->facts);
    g_string_free(page->findings, true);
    g_string_free(page->sections, true);
    g_string_free(page->json.out, true);
    g_byte_array_unref(page->arrays);
    g_hash_table_unref(page->offsets);
    g_free(page);
}

void tr_append_html(GString *out, const char *text)
{
    g_autofree char *printable = tr_text_shorten(text, TR_PAGE_LONGEST_NAME);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append(out, escaped);
}

static void append_element(GString *out, const char *tag, const char *text)
{
    g_string_append_printf(out, "<%s>", tag);
    tr_append_html(out, text);
    g_string_append_printf(out, "</%s>", tag);
}

static void append_base64(GString *out, const void *bytes, size_t size)
{
    g_autofree char *text = g_base64_encode(bytes, size);
    g_string_append(out, text);
}

void tr_page_suggest_title(tr_page *page, const char *title)
{
    page->title = page->title ? page->title : tr_text_shorten(title, 100);
}

void tr_page_fact(tr_page *page, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_ptr_array_add(page->facts, g_strdup_vprintf(format, args));
    va_end(args);
}

void tr_page_count(tr_page *page, size_t count, const char *noun)
{
    tr_page_fact(page, "%s %s%s", tr_number_fixed((double)count, 0, true).text, noun,
                 tr_plural(count));
}

char *tr_page_link(const char *key, ...)
{
    GString *link = g_string_new(NULL);
    va_list args;
    va_start(args, key);
    for (; key; key = va_arg(args, const char *)) {
        g_string_append(link, link->len > 0 ? "&" : "");
        g_string_append_uri_escaped(link, key, NULL, false);
        g_string_append_c(link, '=');
        g_string_append_uri_escaped(link, va_arg(args, const char *), "/", false);
    }
    va_end(args);
    return g_string_free(link, false);
}

void tr_page_finding(tr_page *page, const char *topic, const char *link, const char *sentence)
{
    g_autofree char *item = g_markup_printf_escaped("<li data-link=\"%s\">", link);
    g_string_append(page->findings, item);
    append_element(page->findings, "h3", topic);
    append_element(page->findings, "p", sentence);
    g_string_append(page->findings, "</li>\n");
}

void tr_page_heading(tr_page *page, const char *text)
{
    append_element(page->sections, "h2", text);
}

/* As an image, a picture keeps its ids and styles to itself. */
void tr_page_picture(tr_page *page, const GString *svg, const char *description)
{
    enum { MAX_BYTES = 300 * 1000 }; /* of the whole plain half */
    if (page->sections->len + svg->len > MAX_BYTES) {
        g_string_append(page->sections, "<p>Left out for its size: ");
        tr_append_html(page->sections, description);
        g_string_append(page->sections, "</p>\n");
        return;
    }
    g_string_append(page->sections, "<img alt=\"");
    tr_append_html(page->sections, description);
    g_string_append(page->sections, "\" src=\"data:image/svg+xml;base64,");
    append_base64(page->sections, svg->str, svg->len);
    g_string_append(page->sections, "\">\n");
}

static void put_array(tr_page *page, const char *key, const void *items, size_t count, size_t width)
{
    G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN); /* as typed arrays are in every browser */
    char *digest = g_compute_checksum_for_data(G_CHECKSUM_MD5, items, count * width);
    void *offset = NULL;
    if (!g_hash_table_lookup_extended(page->offsets, digest, NULL, &offset)) {
        static const uint8_t PADDING[sizeof(double)];
        offset = GUINT_TO_POINTER(page->arrays->len);
        g_byte_array_append(page->arrays, items, (guint)(count * width));
        g_byte_array_append(
            page->arrays, PADDING,
            (guint)((sizeof PADDING - page->arrays->len % sizeof PADDING) % sizeof PADDING));
    }
    g_hash_table_insert(page->offsets, digest, offset);
    tr_json_open(&page->json, key, '{');
    tr_json_open(&page->json, "@", '[');
    tr_json_put_number(&page->json, NULL, GPOINTER_TO_UINT(offset));
    tr_json_put_number(&page->json, NULL, (double)count);
    tr_json_put_number(&page->json, NULL, (double)width);
    tr_json_close(&page->json, ']');
    tr_json_close(&page->json, '}');
}

void tr_page_put_doubles(tr_page *page, const char *key, const double *values, size_t count)
{
    put_array(page, key, values, count, sizeof *values);
}

void tr_page_put_numbers(tr_page *page, const char *key, const double *values, size_t count)
{
    g_autofree float *floats = g_new(float, count);
    for (size_t i = 0; i < count; i++) {
        if (tr_page_needs_double(values[i])) {
            tr_page_put_doubles(page, key, values, count);
            return;
        }
        floats[i] = (float)values[i];
    }
    put_array(page, key, floats, count, sizeof *floats);
}

void tr_page_put_indices(tr_page *page, const char *key, const uint32_t *values, size_t count)
{
    put_array(page, key, values, count, sizeof *values);
}

void tr_page_put_bytes(tr_page *page, const char *key, const uint8_t *values, size_t count)
{
    put_array(page, key, values, count, sizeof *values);
}

void tr_page_put_name(tr_page *page, const char *key, const char *name)
{
    g_autofree char *shortened = name ? tr_text_shorten(name, TR_PAGE_LONGEST_NAME) : NULL;
    tr_json_put_text(&page->json, key, shortened);
}

void tr_page_put_names(tr_page *page, const char *key, const GPtrArray *names)
{
    tr_json_open(&page->json, key, '[');
    for (size_t i = 0; i < names->len; i++)
        tr_page_put_name(page, NULL, names->pdata[i]);
    tr_json_close(&page->json, ']');
}

size_t tr_page_name_bytes(const char *name)
{
    enum { QUOTES_AND_COMMA = 4, WIDEST_LETTER = 4, ESCAPED = 5 };
    size_t bytes = 0;
    for (const char *at = name; *at && bytes < (size_t)WIDEST_LETTER * TR_PAGE_LONGEST_NAME; at++)
        bytes += *at == '"' || *at == '\\' || g_ascii_iscntrl(*at) ? ESCAPED : 1;
    return bytes + QUOTES_AND_COMMA;
}

size_t tr_page_room(const tr_page *page)
{
    return page->cap - MIN(page->json.out->len + page->arrays->len, page->cap);
}

GBytes *tr_page_pack(tr_page *page)
{
    enum { LEVEL = 4 }; /* higher ones take three times as long, and gain little on floats */
    tr_json_close(&page->json, '}');
    GString *data = g_string_append_c(page->json.out, '\0');
    g_string_append_len(data, (const char *)page->arrays->data, page->arrays->len);
    uLongf size = compressBound(data->len);
    Bytef *packed = g_malloc(size);
    if (compress2(packed, &size, (const Bytef *)data->str, data->len, LEVEL) != Z_OK)
        g_error("out of memory");
    return g_bytes_new_take(packed, size);
}

/* In Base64, no name can end the element. */
static void append_data(GString *out, tr_page *page)
{
    tr_json_open(&page->json, "origin", '{');
    tr_json_put_text(&page->json, "words", page->words);
    tr_json_put_flag(&page->json, "isServed", page->questions);
    tr_json_close(&page->json, '}');
    g_autoptr(GBytes) packed = tr_page_pack(page);
    g_string_append(out, "<script id=\"data\" type=\"application/octet-stream\">");
    append_base64(out, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
    g_string_append(out, "</script>\n");
}

/* The browser is told to run this one script, and to load nothing but its server's answers. */
static void append_head(GString *out, const tr_page *page)
{
    uint8_t digest[32];
    gsize size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)tr_page_script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_string_append(out,
                    "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta name=\"generator\" content=\"treering " TR_VERSION "\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "img-src data:; style-src 'unsafe-inline'; script-src 'sha256-");
    append_base64(out, digest, size);
    g_string_append(out, page->questions ? "'; connect-src 'self'" : "'");
    g_string_append(out, "\">\n<link rel=\"icon\" href=\"data:,\">\n");
    append_element(out, "title", page->title);
    g_string_append_printf(out, "\n<style>\n%s</style>\n", tr_page_style);
    if (*tr_page_script)
        g_string_append_printf(out, "<script>%s</script>\n", tr_page_script);
    g_string_append(out, "</head>\n");
}

static void append_notes(GString *out, const tr_notes *notes)
{
    enum { MAX_NOTES = 40 };
    g_string_append(out, "<aside id=\"notes\"><h2>Notes</h2><ul>\n");
    for (size_t i = 0; i < MIN(notes->len, MAX_NOTES); i++)
        append_element(out, "li", notes->pdata[i]);
    if (notes->len > MAX_NOTES)
        g_string_append_printf(out, "<li>and %u more</li>", notes->len - MAX_NOTES);
    g_string_append(out, "</ul></aside>\n");
}

bool tr_is_page_name(const char *path)
{
    static GRegex *ending;
    return tr_text_matches(&ending, "\\.html?$", path);
}

char *tr_page_finish(tr_page *page)
{
    GString *html = g_string_new(NULL);
    if (!*tr_page_script)
        tr_note(page->notes, "this treering was built without Node.js, so the page is static");
    tr_page_suggest_title(page, "Report");
    append_head(html, page);
    g_string_append(html, "<body>\n<header><div>");
    append_element(html, "h1", page->title);
    g_string_append(html, "<p>");
    for (size_t i = 0; i < page->facts->len; i++)
        append_element(html, "span", page->facts->pdata[i]);
    g_string_append_printf(html,
                           "</p></div></header>\n<main>\n<ul id=\"findings\">\n%s</ul>\n"
                           "<div id=\"plain\">\n%s</div>\n",
                           page->findings->str, page->sections->str);
    if (page->notes->len > 0)
        append_notes(html, page->notes);
    g_string_append(html, "</main>\n<footer>treering " TR_VERSION "</footer>\n");
    if (*tr_page_script)
        append_data(html, page);
    g_string_append(html, "</body>\n</html>\n");
    return g_string_free(html, false);
}
