#include "formats/trace/chrome_split.h"

#include "base/bounds.h"
#include "base/context.h"

enum { BATCH_BYTES = 256 << 10, MAX_MEMBER_BYTES = 64 << 10 };

typedef struct {
    size_t offset, line;
} event_start;

typedef struct {
    const char *path;
    const tr_chrome_handler *handler;
    GString *batch;  /* "[event,event," */
    GArray *starts;  /* of the events in the batch */
    GString *member; /* "{"key": value" */
    size_t line, depth;
    size_t list_depth; /* inside the array of events; 0 elsewhere */
    bool is_object, has_list, is_finished, in_string, is_escaped;
} splitter;

static bool in_event(const splitter *s)
{
    return s->list_depth > 0 && s->depth > s->list_depth;
}

static void keep(splitter *s, const char *at, size_t size)
{
    if (in_event(s))
        g_string_append_len(s->batch, at, (gssize)size);
    else if (s->list_depth == 0 && s->member->len <= MAX_MEMBER_BYTES)
        g_string_append_len(s->member, at, (gssize)size);
}

/* Doubles each backslash that starts no escape, as those of a Windows path do not. */
static void escape_backslashes(GString *text)
{
    g_autoptr(GRegex) stray = g_regex_new(
        "\\\\([\"\\\\/bfnrt]|u[[:xdigit:]]{4})(*SKIP)(*FAIL)|\\\\", G_REGEX_RAW, 0, NULL);
    g_autofree char *mended =
        g_regex_replace_literal(stray, text->str, (gssize)text->len, 0, "\\\\", 0, NULL);
    if (mended)
        g_string_assign(text, mended);
}

/* `text` has to outlive the document. Only an event's name has to be UTF-8, since the rest is not
 * shown; `*is_utf8` says whether all is. */
static tr_json_doc *parse(GString *text, bool *is_utf8)
{
    *is_utf8 = g_utf8_validate_len(text->str, text->len, NULL);
    if (!*is_utf8) {
        g_autofree char *mended = g_utf8_make_valid(text->str, (gssize)text->len);
        g_string_assign(text, mended);
    }
    tr_json_doc *doc = tr_json_parse_string(text, "", NULL);
    if (doc)
        return doc;
    escape_backslashes(text);
    return tr_json_parse_string(text, "", NULL);
}

static bool check_name(const tr_json *event, GError **error)
{
    const char *name = tr_json_string_in(event, "name");
    return !name || !strstr(name, "\uFFFD") ||
           tr_fail(error, TR_ERROR_INPUT, "the name '%s' is not UTF-8; " TR_UTF8_ADVICE, name);
}

static size_t line_of_bad_event(const splitter *s)
{
    const event_start *starts = (event_start *)(void *)s->starts->data;
    size_t i = 0;
    for (; i + 1 < s->starts->len; i++) {
        g_autoptr(GString) text =
            g_string_new_len(s->batch->str + starts[i].offset,
                             (gssize)(starts[i + 1].offset - starts[i].offset - 1));
        g_autoptr(tr_json_doc) doc = parse(text, &(bool){0});
        if (!doc)
            break;
    }
    return starts[i].line;
}

static bool hand_over_batch(splitter *s, GError **error)
{
    if (s->starts->len == 0)
        return true;
    g_autoptr(GString) text = g_string_new_len(s->batch->str, (gssize)s->batch->len);
    text->str[text->len - 1] = ']';
    bool is_utf8 = true;
    g_autoptr(tr_json_doc) doc = parse(text, &is_utf8);
    if (!doc)
        return tr_fail(error, TR_ERROR_INPUT, "%s:%zu: the event that starts here is no valid JSON",
                       s->path, line_of_bad_event(s));
    const event_start *start = (event_start *)(void *)s->starts->data;
    TR_JSON_EACH (event, tr_json_root(doc)) {
        if (!(is_utf8 || check_name(event, error)) ||
            !s->handler->event(s->handler->data, doc, event, error)) {
            g_prefix_error(error, "%s:%zu: ", s->path, start->line);
            return false;
        }
        start++;
    }
    g_array_set_size(s->starts, 0);
    g_string_truncate(s->batch, 1);
    return !tr_is_cancelled() || tr_fail(error, TR_ERROR_INPUT, "cancelled");
}

static void hand_over_member(splitter *s)
{
    g_autoptr(tr_json_doc) doc = parse(g_string_append_c(s->member, '}'), &(bool){0});
    const tr_json *root = doc ? tr_json_root(doc) : NULL;
    if (root && root->items.count == 1)
        s->handler->member(s->handler->data, root[1].string, doc, root + 2);
    g_string_assign(s->member, "{");
}

static const char *read_string(splitter *s, const char *at, const char *end)
{
    const char *start = at;
    for (; at < end && s->in_string && (unsigned char)*at >= ' '; at++) {
        s->in_string = s->is_escaped || *at != '"';
        s->is_escaped = !s->is_escaped && *at == '\\';
    }
    keep(s, start, (size_t)(at - start));
    if (at == end || !s->in_string)
        return at;
    char escape[8];
    keep(s, escape, (size_t)g_snprintf(escape, sizeof escape, "\\u%04x", *at));
    s->line += *at == '\n';
    return at + 1;
}

static bool fail_expected(const splitter *s, const char *what, GError **error)
{
    return tr_fail(error, TR_ERROR_INPUT, "%s:%zu: expected %s", s->path, s->line, what);
}

static bool read_between_events(splitter *s, char c, GError **error)
{
    if (c == '{') {
        g_array_append_vals(s->starts, &(event_start){s->batch->len, s->line}, 1);
        s->depth++;
        g_string_append_c(s->batch, c);
    } else if (c == ']') {
        s->list_depth = 0;
        s->is_finished = --s->depth == 0;
    }
    return strchr("{],", c) || fail_expected(s, "an event in braces", error);
}

static bool read_outside_list(splitter *s, char c, GError **error)
{
    if (s->depth == 0) {
        s->is_object = c == '{';
        s->has_list = c == '[';
        s->list_depth = s->has_list;
        s->depth = 1;
        return (!s->is_finished && (s->is_object || s->has_list)) ||
               fail_expected(s, "one array or object, and nothing else", error);
    }
    if (s->depth == 1 && c == '[' && strcmp(s->member->str, "{\"traceEvents\":") == 0) {
        s->has_list = true;
        s->list_depth = ++s->depth;
    } else if (s->depth == 1 && (c == ',' || c == '}')) {
        hand_over_member(s);
        s->is_finished = c == '}';
        s->depth -= s->is_finished;
    } else {
        keep(s, &c, 1);
        s->in_string = c == '"';
        s->depth += (c == '{' || c == '[') - (s->depth > 1 && (c == '}' || c == ']'));
    }
    return true;
}

/* The hot loop: to the end of the event or the chunk, or to a control character in a string. */
static const char *read_event(splitter *s, const char *at, const char *end)
{
    const char *start = at;
    while (at < end && s->depth > s->list_depth && !s->in_string) {
        char c = *at++;
        if (c == '"') {
            while (at < end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
                at++;
            s->in_string = at == end || *at != '"';
            at += !s->in_string;
        }
        s->line += c == '\n';
        s->depth += ((c | ' ') == '{') - ((c | ' ') == '}'); /* brackets too */
    }
    g_string_append_len(s->batch, start, at - start);
    if (!in_event(s))
        g_string_append_c(s->batch, ',');
    return at;
}

static bool read_chunk(splitter *s, tr_str chunk, GError **error)
{
    bool ok = true;
    for (const char *at = chunk.at, *end = at + chunk.size; ok && at < end;) {
        if (s->in_string) {
            at = read_string(s, at, end);
        } else if (in_event(s)) {
            at = read_event(s, at, end);
            ok = in_event(s) || s->batch->len < BATCH_BYTES || hand_over_batch(s, error);
        } else if (g_ascii_isspace(*at)) {
            s->line += *at++ == '\n';
        } else if (*at == '\0') {
            ok = fail_expected(s, "text, and found a zero byte", error);
        } else {
            ok = (s->list_depth > 0 ? read_between_events : read_outside_list)(s, *at++, error);
        }
    }
    return ok &&
           (s->batch->len <= TR_MAX_LINE_BYTES ||
            tr_fail(error, TR_ERROR_INPUT, "%s:%zu: an event is larger than the limit of %d MiB",
                    s->path, s->line, TR_MAX_LINE_BYTES >> 20));
}

bool tr_chrome_split(tr_stream *in, const tr_chrome_handler *handler, GError **cut, GError **error)
{
    g_autoptr(GString) batch = g_string_new("["), member = g_string_new("{");
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(event_start));
    splitter s = {tr_stream_path(in), handler, batch, starts, member, .line = 1};
    for (tr_str chunk; tr_stream_chunk(in, &chunk) || chunk.size > 0;)
        if (!read_chunk(&s, chunk, error))
            return false;
    if (s.is_finished && !s.has_list)
        return tr_fail(error, TR_ERROR_FOREIGN, "%s: the JSON has no array `traceEvents`", s.path);
    if (tr_stream_ok(in, cut) && (in_event(&s) || (s.is_object && !s.is_finished)))
        g_set_error(cut, TR_ERROR, TR_ERROR_INPUT, "%s:%zu: the file is cut off", s.path, s.line);
    if (in_event(&s)) {
        g_string_truncate(batch, g_array_index(starts, event_start, starts->len - 1).offset);
        g_array_set_size(starts, starts->len - 1);
    }
    return hand_over_batch(&s, error);
}
