/* A borrowed slice of bytes, not NUL-terminated: what parsers pass around. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *at;
    size_t size;
} tr_str;

/** The arguments for "%.*s", cut to a length that suits an error message. */
#define TR_STR_ARG(s) (int)((s).size < 60 ? (s).size : 60), (s).at

static inline tr_str tr_str_of(const char *text)
{
    tr_str s = {text, strlen(text)};
    return s;
}

static inline tr_str tr_str_between(const char *begin, const char *end)
{
    tr_str s = {begin, (size_t)(end - begin)};
    return s;
}

static inline bool tr_str_is(tr_str s, const char *text)
{
    return s.size == strlen(text) && memcmp(s.at, text, s.size) == 0;
}

/** If `s` starts with `prefix`, moves it past that and returns true. */
static inline bool tr_str_skip(tr_str *s, const char *prefix)
{
    size_t size = strlen(prefix);
    if (s->size < size || memcmp(s->at, prefix, size) != 0)
        return false;
    s->at += size;
    s->size -= size;
    return true;
}

/** The highest bit of each of the eight bytes at `at` that equals `byte`, the first one lowest. */
static inline uint64_t tr_match_bytes(const char *at, char byte)
{
    const uint64_t ones = 0x0101010101010101U, low_bits = 0x7F * ones;
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    word = GUINT64_FROM_LE(word) ^ (ones * (unsigned char)byte);
    return ~(((word & low_bits) + low_bits) | word | low_bits);
}

/** The first `byte` in [at, end), or `end`. For finds a few bytes away, where a call to memchr
 *  costs more than the search. */
static inline const char *tr_find_byte(const char *at, const char *end, char byte)
{
    for (; end - at >= 8; at += 8) {
        uint64_t matches = tr_match_bytes(at, byte);
        if (matches)
            return at + __builtin_ctzll(matches) / 8;
    }
    while (at < end && *at != byte)
        at++;
    return at;
}

/** What follows occurrence number `count`, from 1, of `byte`; NULL if there are fewer. */
static inline const char *tr_skip_bytes(const char *at, const char *end, char byte, unsigned count)
{
    for (; end - at >= 8; at += 8)
        for (uint64_t matches = tr_match_bytes(at, byte); matches; matches &= matches - 1)
            if (--count == 0)
                return at + __builtin_ctzll(matches) / 8 + 1;
    while (at < end)
        if (*at++ == byte && --count == 0)
            return at;
    return NULL;
}

static inline tr_str tr_str_trim(tr_str s)
{
    for (; s.size > 0 && g_ascii_isspace(*s.at); s.size--)
        s.at++;
    while (s.size > 0 && g_ascii_isspace(s.at[s.size - 1]))
        s.size--;
    return s;
}

static inline bool tr_str_holds(tr_str s, const char *text)
{
    return memmem(s.at, s.size, text, strlen(text));
}

/** Takes what comes before the next `separator`, or all, and moves `rest` past the separator. */
static inline tr_str tr_str_take_until(tr_str *rest, char separator)
{
    const char *end = rest->at + rest->size, *stop = tr_find_byte(rest->at, end, separator);
    tr_str part = tr_str_between(rest->at, stop);
    *rest = tr_str_between(stop + (stop < end), end);
    return part;
}

/** Takes the next word between blanks; it is empty at the end. */
static inline tr_str tr_str_take_word(tr_str *rest)
{
    const char *start = rest->at, *end = start + rest->size;
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    const char *stop = start;
    while (stop < end && *stop != ' ' && *stop != '\t')
        stop++;
    *rest = tr_str_between(stop, end);
    return tr_str_between(start, stop);
}

static inline char *tr_str_dup(tr_str s)
{
    return g_strndup(s.at, s.size);
}
