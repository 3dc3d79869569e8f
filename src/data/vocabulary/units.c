#include "data/vocabulary/units.h"

#include <math.h>

typedef struct {
    const char *spellings[8]; /* the first is the usual one */
    double size;
} named_unit;

static const named_unit TIMES[] = {
    {{"s", "sec", "secs", "second", "seconds"}, 1},
    {{"ms", "msec", "msecs", "millis", "millisecond", "milliseconds"}, 1e-3},
    {{"us", "usec", "usecs", "micros", "microsecond", "microseconds", "\u00B5s", "\u03BCs"}, 1e-6},
    {{"ns", "nsec", "nsecs", "nanos", "nanosecond", "nanoseconds"}, 1e-9},
    {{"min", "mins", "minute", "minutes"}, 60},
    {{"h", "hr", "hrs", "hour", "hours"}, 3600},
    {{"day", "days"}, 86400},
};

static const named_unit *find_time(const char *unit)
{
    for (const named_unit *time = TIMES; *unit && time < TIMES + G_N_ELEMENTS(TIMES); time++)
        for (size_t s = 0; s < G_N_ELEMENTS(time->spellings) && time->spellings[s]; s++)
            if (g_ascii_strcasecmp(unit, time->spellings[s]) == 0)
                return time;
    return NULL;
}

double tr_unit_seconds(const char *unit)
{
    const named_unit *time = find_time(unit);
    return time ? time->size : 0;
}

const char *tr_time_unit(const char *unit)
{
    const named_unit *time = find_time(unit);
    return time ? time->spellings[0] : NULL;
}

/* A unit is `size` times `above` over `below`. */
typedef struct {
    char above[32], below[32];
    double size;
} parsed_unit;

/* The unit that takes a prefix, in its usual spelling; NULL for any other word. */
static const char *find_stem(const char *word)
{
    static const char *const STEMS[][2] = {
        {"byte", "B"},    {"bit", "bit"}, {"flop", "flop"}, {"j", "J"},       {"joule", "J"},
        {"op", "op"},     {"lup", "lup"}, {"cell", "cell"}, {"zone", "zone"}, {"atom", "atom"},
        {"item", "item"}, {"dof", "dof"}, {"b", "B"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(STEMS); i++) {
        size_t size = strlen(STEMS[i][0]);
        if (g_ascii_strncasecmp(word, STEMS[i][0], size) == 0 &&
            (!word[size] || (size > 1 && g_ascii_strcasecmp(word + size, "s") == 0)))
            return STEMS[i][1];
    }
    return NULL;
}

/* Sets `base` and returns the size, as 1e6 for "MB". A word that is not known is its own base. */
static double parse_word(char *word, char *base, size_t room)
{
    static const char PREFIXES[] = "kmgtp";
    double size = tr_unit_seconds(g_strstrip(word));
    const char *stem = size > 0 ? "s" : find_stem(word);
    const char *prefix = !stem && *word ? strchr(PREFIXES, g_ascii_tolower(*word)) : NULL;
    size = size > 0 ? size : 1;
    if (prefix) {
        bool is_binary = g_ascii_strncasecmp(word + 1, "ib", 2) == 0;
        stem = find_stem(word + 1 + is_binary);
        size = !stem ? 1
               : strcmp(word, "mJ") == 0
                   ? 1e-3
                   : pow(is_binary ? 1024 : 1000, (int)(prefix - PREFIXES) + 1);
        if (stem && g_ascii_isupper(*word) && strcmp(word + 1, "b") == 0)
            stem = "bit";
    }
    g_strlcpy(base, stem ? stem : word, room);
    return size;
}

static bool parse_unit(const char *text, parsed_unit *unit)
{
    char above[sizeof unit->above];
    if (g_strlcpy(above, text, sizeof above) >= sizeof above)
        return false;
    char *slash = strchr(above, '/'), *per = slash ? slash : strstr(above, " per ");
    *unit = (parsed_unit){.size = 1};
    if (per) {
        *per = '\0';
        unit->size /= parse_word(per + (slash ? 1 : strlen(" per ")), unit->below, sizeof above);
    }
    unit->size *= parse_word(above, unit->above, sizeof above);
    if (!per && strcmp(unit->above, "flop") == 0 &&
        g_ascii_tolower(above[strlen(above) - 1]) == 's')
        g_strlcpy(unit->below, "s", sizeof above); /* the "s" of GFLOPS is no plural */
    return true;
}

double tr_unit_factor(const char *from, const char *to)
{
    parsed_unit a, b;
    if (strcmp(from, to) == 0)
        return 1;
    if (!parse_unit(from, &a) || !parse_unit(to, &b) || g_ascii_strcasecmp(a.above, b.above) != 0 ||
        g_ascii_strcasecmp(a.below, b.below) != 0)
        return NAN;
    /* "ns/day" and "hours/ns" are both a time over a time, but each is the other's inverse. */
    bool are_inverse = strcmp(a.above, a.below) == 0 && (a.size < 1) != (b.size < 1);
    return are_inverse ? NAN : a.size / b.size;
}

bool tr_is_unit(const char *text)
{
    static const char *const BASES[] = {"s", "B", "bit", "flop", "lup", "J", NULL};
    parsed_unit unit;
    return parse_unit(text, &unit) &&
           (g_strv_contains(BASES, unit.above) || strcmp(unit.below, "s") == 0);
}

tr_str tr_unit_in_brackets(const char *name)
{
    size_t size = strlen(name);
    const char *open = size == 0               ? NULL
                       : name[size - 1] == ')' ? strrchr(name, '(')
                       : name[size - 1] == ']' ? strrchr(name, '[')
                                               : NULL;
    return open && open > name ? tr_str_trim(tr_str_between(open + 1, name + size - 1))
                               : (tr_str){0};
}

bool tr_name_shows_unit(const char *name, const char *unit)
{
    for (const char *open = strpbrk(name, "(["); open; open = strpbrk(open + 1, "([")) {
        g_autofree char *shown = g_strstrip(g_strndup(open + 1, strcspn(open + 1, ")]")));
        if (tr_unit_factor(shown, unit) == 1)
            return true;
    }
    return g_ascii_strcasecmp(name, unit) == 0;
}

char *tr_name_without_unit(const char *name, const char *unit)
{
    g_autofree char *shown = tr_str_dup(tr_unit_in_brackets(name));
    char *bare = g_strdup(name);
    if (shown && tr_unit_factor(shown, unit) == 1)
        *strrchr(bare, g_str_has_suffix(name, ")") ? '(' : '[') = '\0';
    return g_strchomp(bare);
}
