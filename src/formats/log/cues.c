/* A cue of seven bytes or more covers one of the four-byte words that the text is cut into,
 * wherever it lies. So each word is looked up among the cues' first four shifts, and the cost is
 * the same for a hundred cues as for one. A shorter cue is found by its rarest byte.
 * Most of a long log is rows of numbers, which are passed over faster still. */
#include "formats/log/cues.h"

enum { WORD = 4, LONG_CUE = 2 * WORD - 1, HASH_BITS = 14, WINDOW_BYTES = 4096, BLOCK_BYTES = 256 };

typedef struct {
    tr_str cue;
    size_t offset; /* of the word, or of the rarest byte */
    uint16_t next; /* with the same hash, from 1 */
} entry;

struct tr_cues {
    GArray *words, *bytes;       /* of entry */
    bool has_empty, has_numeric; /* the second could be found among numbers */
    uint16_t first[1 << HASH_BITS];
};

tr_cues *tr_cues_new(void)
{
    tr_cues *cues = g_new0(tr_cues, 1);
    cues->words = g_array_new(false, false, sizeof(entry));
    cues->bytes = g_array_new(false, false, sizeof(entry));
    return cues;
}

void tr_cues_free(tr_cues *cues)
{
    g_array_unref(cues->words);
    g_array_unref(cues->bytes);
    g_free(cues);
}

static inline uint32_t hash_at(const char *at)
{
    uint32_t word = 0;
    memcpy(&word, at, WORD);
    return word * 2654435761U >> (32 - HASH_BITS);
}

static inline bool is_numeric(unsigned char c)
{
    return c <= '9' || (c | ' ') == 'e';
}

/* In blocks of a fixed size, which compilers turn into vector instructions. */
static bool are_numeric(const char *at, size_t size)
{
    for (size_t start = 0; start < size; start += BLOCK_BYTES) {
        const char *block = at + MIN(start, size - BLOCK_BYTES);
        unsigned char others = 0;
        for (size_t i = 0; i < BLOCK_BYTES; i++)
            others |= !is_numeric((unsigned char)block[i]);
        if (others)
            return false;
    }
    return true;
}

/* Logs are mostly blanks and numbers, and then words. */
static int rarity(char c)
{
    return is_numeric((unsigned char)c) ? 0 : g_ascii_islower(c) ? 1 : strchr(":=|,", c) ? 2 : 3;
}

static size_t rarest_stretch(tr_str cue, size_t size)
{
    size_t best = 0;
    int most = -1;
    for (size_t start = 0; start + size <= cue.size; start++) {
        int sum = 0;
        for (size_t i = 0; i < size; i++)
            sum += rarity(cue.at[start + i]);
        best = sum > most ? start : best;
        most = MAX(most, sum);
    }
    return best;
}

void tr_cues_add(tr_cues *cues, tr_str cue)
{
    cues->has_numeric |= cue.size > 0 && rarity(cue.at[rarest_stretch(cue, 1)]) == 0;
    if (cue.size == 0) {
        cues->has_empty = true;
    } else if (cue.size < LONG_CUE) {
        g_array_append_vals(cues->bytes, &(entry){cue, rarest_stretch(cue, 1)}, 1);
    } else {
        size_t start = rarest_stretch(cue, LONG_CUE);
        for (size_t offset = start; offset < start + WORD; offset++) {
            uint16_t *first = &cues->first[hash_at(cue.at + offset)];
            g_array_append_vals(cues->words, &(entry){cue, offset, *first}, 1);
            *first = (uint16_t)cues->words->len;
        }
    }
}

static bool is_at(const entry *e, const char *at, tr_str text)
{
    size_t place = (size_t)(at - text.at);
    return place >= e->offset && place - e->offset + e->cue.size <= text.size &&
           memcmp(at - e->offset, e->cue.at, e->cue.size) == 0;
}

/* Both give `stop` if there is nothing before it. */
static const char *find_byte(const entry *e, const char *at, const char *stop, tr_str text)
{
    for (; (at = memchr(at, e->cue.at[e->offset], (size_t)(stop - at))); at++)
        if (is_at(e, at, text))
            return at;
    return stop;
}

static const char *find_word(const tr_cues *cues, const char *at, const char *stop, tr_str text)
{
    const entry *words = (const entry *)(void *)cues->words->data;
    const uint16_t *first = cues->first;
    size_t left = (size_t)(text.at + text.size - at);
    size_t size = MIN((size_t)(stop - at), left < WORD ? 0 : left - WORD + 1);
    for (size_t i = 0; i < size; i += WORD) {
        while (i + 16 < size && !(first[hash_at(at + i)] | first[hash_at(at + i + 4)] |
                                  first[hash_at(at + i + 8)] | first[hash_at(at + i + 12)]))
            i += 16;
        for (uint16_t n = first[hash_at(at + i)]; n > 0; n = words[n - 1].next)
            if (is_at(&words[n - 1], at + i, text))
                return at + i;
    }
    return stop;
}

const char *tr_cues_find(const tr_cues *cues, tr_str text)
{
    if (cues->has_empty)
        return text.size > 0 ? text.at : NULL;
    for (size_t start = 0; start < text.size; start += WINDOW_BYTES) {
        const char *at = text.at + start, *end = text.at + MIN(start + WINDOW_BYTES, text.size),
                   *found = end;
        tr_str around = tr_str_between(at - MIN(start, LONG_CUE),
                                       text.at + MIN(start + WINDOW_BYTES + LONG_CUE, text.size));
        if (!cues->has_numeric && around.size >= BLOCK_BYTES && are_numeric(around.at, around.size))
            continue;
        for (size_t i = 0; i < cues->bytes->len; i++)
            found = find_byte(&g_array_index(cues->bytes, entry, i), at, found, text);
        found = find_word(cues, at, found, text);
        if (found < end)
            return found;
    }
    return NULL;
}
