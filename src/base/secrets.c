/* Each rule marks bytes of the text, and each run of marked bytes is then replaced or remembered.
 *
 * Hiding too much does harm as well: two configurations that differ only in a hidden value become
 * one series. So the vaguer a name is, the more its value has to look like a secret. */
#include "base/secrets.h"

#include <string.h>

#include "base/text.h"

struct tr_secrets {
    GPtrArray *values;
};

/** What a name says of its value. A byte's mark is the strongest claim that it fell under. */
typedef enum {
    HARMLESS,
    KEY,      /* "sort_key": only if the value looks random */
    VAGUE,    /* "pass": unless it is a number, a file or a plain word */
    TOKEN,    /* unless it is a small number */
    PASSWORD, /* whatever it is */
} claim;

enum { MAX_KNOWN = 256, LONGEST_PLAIN = 256 };

static bool holds_any(const char *text, const char *const *parts)
{
    while (*parts && !strstr(text, *parts))
        parts++;
    return *parts != NULL;
}

/* Nearly all texts fail this test, and are spared the patterns. */
static bool may_hold_a_name(const char *text)
{
    static const char *const STEMS[] = {"pass", "pw",   "secret", "token", "key",
                                        "auth", "cred", "cookie", "sig",   NULL};
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return holds_any(lower, STEMS);
}

#define WORD(choices) "(?<![a-z])(?:" choices ")"
#define JOINED "[_. -]?"

static claim claim_of(const char *name)
{
    static GRegex *counted, *passwords, *tokens, *vague, *keys;
    name += g_str_has_prefix(name, "-D") ? 2 : 0;
    if (!may_hold_a_name(name) ||
        tr_text_matches(&counted,
                        WORD("eos|bos|pad|unk|sep|cls|mask|stop|per|first|next|max|min|num") JOINED
                        "token$",
                        name))
        return HARMLESS;
    if (tr_text_matches(&passwords,
                        "(pass(word|wd|phrase)|secret|(db|sql|pg|user|admin|root|login|auth|"
                        "credentials|mail|smtp|ssh|ftp|proxy|store)" JOINED "(pass|pwd?))\\d*$",
                        name))
        return PASSWORD;
    if (tr_text_matches(&tokens,
                        "(token|authorization|(api|access|secret|private|licen[cs]e|auth|account|"
                        "client|encryption|signing|master|app|session|deploy)" JOINED "key)\\d*$",
                        name))
        return TOKEN;
    if (tr_text_matches(&vague,
                        WORD("(pass|pwd?|auth|credentials?|creds|cookie)$|"
                             "(password|passwd|secret)s?(?![a-z])"),
                        name))
        return VAGUE;
    return tr_text_matches(&keys, WORD("key|sig|signature|token") "(?![a-z])", name) ? KEY
                                                                                     : HARMLESS;
}

#define NUMBER "[-+]?\\d{1,6}(\\.\\d+)?(e[-+]?\\d+)?[a-z%]{0,2}"

static bool is_secret(claim said, const char *value)
{
    static GRegex *switches, *numbers, *ordinary, *generated;
    if (said == HARMLESS ||
        tr_text_matches(&switches,
                        "^(|on|off|true|false|yes|no|none|null|[01]|\\{\\w+\\}|\\$\\{\\w+\\}|"
                        "\\$\\(.*|(?-i)\\$[A-Z_]+)\\z",
                        value))
        return false;
    if (said == PASSWORD || strlen(value) > LONGEST_PLAIN)
        return true;
    if (tr_text_matches(&numbers, "^" NUMBER "\\z", value))
        return false;
    if (said == TOKEN)
        return true;
    if (tr_text_matches(
            &ordinary,
            "^(.{0,5}|[\\d.]+|[.~]*/.*|[\\w/.-]+\\.[a-z]\\w{1,3}|(?-i)[A-Z]?[a-z_ -]+[.:]?)\\z",
            value))
        return false;
    return said == VAGUE ||
           tr_text_matches(&generated, "^(?=.*[a-z\\d]{14})(?=.*\\d.*\\d)(?=.*[a-z])\\S{16,}\\z",
                           value);
}

static void mark(char *marks, size_t start, size_t end, claim said)
{
    for (size_t i = start; i < end; i++)
        marks[i] = (char)MAX(marks[i], (char)said);
}

static const GRegex *compiled(GRegex **cache, const char *pattern)
{
    if (g_once_init_enter(cache))
        g_once_init_leave(cache, g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL));
    return *cache;
}

/* A secret that its place or its form gives away: the one group of a pattern. Patterns are slow, so
 * one is tried only on a text that holds one of its hints. */
typedef struct {
    const char *const *hints;
    const char *pattern;
} shape;

#define HINTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const shape SHAPES[] = {
    /* A token as a URL's user; or its password, unless that is a port or an image's tag. */
    {HINTS("@"), "(?|//([\\w-]{20,}+:[^\\s/]{0,999})@"
                 "|//[^\\s/:@]{0,99}+:(?!\\d+/)([^\\s/]{1,999}|[^\\s@]{1,99}+)@(?!sha256:)"
                 "|https?://([^\\s/:@]{1,999}+)@)"},
    /* The same, as release 0.1.0 put it into the name of a case. */
    {HINTS("%40"), "%2F%2F[\\w.-]{0,99}+%3A([\\w.~%+=-]{1,200})%40"},
    {HINTS("hooks.slack"), "//hooks\\.slack\\.com/services/(\\S+)"},
    /* The options of curl, MySQL, sshpass, docker and Redis. */
    {HINTS("-u ", "-user"),
     "(?<!\\S)(?:-u|--user|--proxy-user)[ =]['\"]?(?!\\d+:)[\\w.@-]{1,99}+:(?!:|//)([^\\s'\"]+)"},
    {HINTS("mysql", "mariadb"), "\\b(?:mysql|mariadb)[^\\n]{0,200}?\\s(?-i:-p)(\\S+)"},
    {HINTS("sshpass", " login "),
     "\\b(?:sshpass|(?:docker|podman) login[^\\n]{0,200}?) -p ?(\\S+)"},
    {HINTS("redis-"), "\\bredis-(?:cli|benchmark)[^\\n]{0,200}? -a (\\S+)"},
    {HINTS("Bearer ", "bearer "), "\\bbearer ([\\w.~+/=-]{16,})"},
    /* Tokens whose issuers give them a prefix, JSON web tokens, and private keys. */
    {HINTS("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
     "\\b((?:gh[pousr]|github_pat)_\\w{16,})"},
    {HINTS("glpat-", "glptt-", "gldt-", "glrt-", "glcbt-"),
     "\\b(gl(?:pat|ptt|dt|rt|cbt)-[\\w.-]{16,})"},
    {HINTS("xox", "AIza", "pypi-", "sk-"),
     "\\b((?:xox[abprs]-|AIza|pypi-Ag|sk-ant-|sk-proj-)[\\w-]{16,})"},
    {HINTS("hf_", "npm_", "sk-"), "\\b((?:hf_|npm_|sk-)[a-z\\d]{24,})"},
    {HINTS("AKIA", "ASIA"), "(?-i)\\b(A[KS]IA[A-Z\\d]{16})\\b"},
    {HINTS("eyJ"), "(?<![\\w-])(eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]*)"},
    {HINTS("PRIVATE KEY"), "(?s)(-----BEGIN [A-Z ]{0,20}PRIVATE KEY.*?(?:PRIVATE KEY-----|\\z))"},
};

static void mark_shapes(const char *text, char *marks)
{
    static GRegex *patterns[G_N_ELEMENTS(SHAPES)];
    for (size_t s = 0; s < G_N_ELEMENTS(SHAPES); s++) {
        if (!holds_any(text, SHAPES[s].hints))
            continue;
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(compiled(&patterns[s], SHAPES[s].pattern), text, 0, &match);
        for (int start, end; g_match_info_matches(match); g_match_info_next(match, NULL))
            if (g_match_info_fetch_pos(match, 1, &start, &end))
                mark(marks, (size_t)start, (size_t)end, TOKEN);
    }
}

/* "NAME=", "NAME: ", "--NAME " and "NAME ", or as Hydra and LAMMPS set a variable. */
static const char NAMES[] = "(?<![\\w.-])(?<setter>(?:-g?env|-var|variable)\\h+)?(?<name>[\\w.-]++)"
                            "(?:(?<sign>[\"']?(?::STRING|:BOOL)?(?:\\h+[:=]+>?\\h*|=>?|:(?!:)\\h*))"
                            "|\\h+(?!-)(?:(?:string|index)\\h+)?)";

/* A value is quoted, or else ends at a blank or where a list's next setting starts. */
static const char VALUE[] = "\\G(?:(?:bearer|basic|token)\\h+)?(?|\"([^\"\\n]*)|'([^'\\n]*)"
                            "|((?:[^\\s,;&\"']++|[,;&](?=\\S)(?![\\w.-]++=))++))";

static bool has_group(const GMatchInfo *match, const char *group)
{
    int start = -1;
    return g_match_info_fetch_named_pos(match, group, &start, NULL) && start >= 0;
}

/* As in "--no-password input.txt". */
static bool takes_no_value(const char *option)
{
    static GRegex *flags;
    return tr_text_matches(&flags, "^-+(no|use|ask|with(out)?|enable|disable|show|print)[_-]",
                           option);
}

/* `before` is the character that precedes the name. */
static claim claim_in_text(const GMatchInfo *match, const char *name, char before)
{
    claim said = claim_of(name);
    if (said == HARMLESS)
        return said;
    g_autofree char *sign = g_match_info_fetch_named(match, "sign");
    bool has_sign = sign && *sign;
    if (before == '/' && !(has_sign && *sign == '=')) /* a file, or a URL's user */
        return HARMLESS;
    if (has_sign)
        return before == '?' || before == '&' ? MAX(said, TOKEN) : said;
    if (*name == '-' || has_group(match, "setter"))
        return takes_no_value(name) ? HARMLESS : said;
    return MIN(said, VAGUE); /* it may be prose */
}

/* Returns where to go on from. */
static size_t mark_value(const char *text, size_t size, const GMatchInfo *named, char *marks)
{
    static GRegex *values;
    int first = 0, start = 0, end = 0;
    g_match_info_fetch_pos(named, 0, &first, &end);
    char before = first > 0 ? text[first - 1] : '\0';
    g_autofree char *name = g_match_info_fetch_named(named, "name");
    claim said = claim_in_text(named, name, before);
    size_t name_end = (size_t)end;
    g_autoptr(GMatchInfo) match = NULL;
    if (said == HARMLESS || !g_regex_match_full(compiled(&values, VALUE), text, (gssize)size, end,
                                                G_REGEX_MATCH_ANCHORED, &match, NULL))
        return name_end;
    g_match_info_fetch_pos(match, 1, &start, &end);
    g_autofree char *value = g_match_info_fetch(match, 1);
    if (!is_secret(said, value))
        return name_end;
    if ((before == '\'' || before == '"') && *name == '-' && text[name_end - 1] == '=')
        end += (int)strcspn(text + end, (char[]){before, '\n', '\0'}); /* '--password=a b' */
    mark(marks, (size_t)start, (size_t)end, said);
    return (size_t)end;
}

static void mark_named_values(const char *text, size_t size, char *marks)
{
    static GRegex *names;
    for (size_t at = 0; at < size;) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(compiled(&names, NAMES), text, (gssize)size, (int)at, 0, &match,
                                NULL))
            break;
        at = mark_value(text, size, match, marks);
    }
}

/* A short or plain value, such as "test", may be the name of anything else. It is looked for only
 * in a program's output, on which nothing depends. */
static void mark_known(const tr_secrets *known, const char *text, char *marks)
{
    static GRegex *common;
    for (size_t k = 0; known && k < known->values->len; k++) {
        const char *value = known->values->pdata[k], *at = strstr(text, value);
        if (at && !strchr(text, '\n') &&
            tr_text_matches(&common, "^(.{0,5}|(?-i)[a-z]{0,11}|[\\d.]{0,8})\\z", value))
            continue;
        for (size_t size = strlen(value); at; at = strstr(at + size, value))
            mark(marks, (size_t)(at - text), (size_t)(at - text) + size, TOKEN);
    }
}

/* A new array with a claim for each byte of the text, and HARMLESS after them. */
static char *find_secrets(const tr_secrets *known, const char *name, const char *text)
{
    enum { SHORTEST_TOKEN = 20 };
    size_t size = strlen(text);
    char *marks = g_new0(char, size + 1);
    claim said = name ? claim_of(name) : HARMLESS;
    if (is_secret(said, text))
        mark(marks, 0, size, said);
    if (size >= SHORTEST_TOKEN || strpbrk(text, "@ ="))
        mark_shapes(text, marks);
    if (strpbrk(text, "=: \t") && may_hold_a_name(text))
        mark_named_values(text, size, marks);
    mark_known(known, text, marks);
    return marks;
}

/* In a command, a value is known to end with its word, whatever it holds. A shell's script, which
 * follows -c, is text like any other. */
static void mark_word(const char *previous, const char *word, char *marks)
{
    static GRegex *options, *scripts, *settings;
    claim said = tr_text_matches(&options, "^-[\\w.-]+\\z", previous) &&
                         !takes_no_value(previous) && *word != '-'
                     ? claim_of(previous)
                     : HARMLESS;
    if (is_secret(said, word))
        mark(marks, 0, strlen(word), said);
    if (!tr_text_matches(&settings, "^(-[\\w.-]+|(?-i)[A-Z\\d_]+)=", word) ||
        tr_text_matches(&scripts, "^-[a-z]?c\\z", previous))
        return;
    size_t sign = strcspn(word, "=");
    g_autofree char *name = g_strndup(word, sign);
    if (is_secret(claim_of(name), word + sign + 1))
        mark(marks, sign + 1, strlen(word), claim_of(name));
}

/* The marks of `line`, which is the words with a blank between each two. */
static char *find_in_words(const tr_secrets *known, const char *const *words, const char *line)
{
    char *marks = find_secrets(known, NULL, line);
    for (size_t w = 0, at = 0; words[w]; at += strlen(words[w++]) + 1)
        mark_word(w > 0 ? words[w - 1] : "", words[w], marks + at);
    return marks;
}

static char *replace_marked(const char *text, const char *marks)
{
    GString *out = g_string_new(NULL);
    for (size_t at = 0, size = strlen(text); at < size;) {
        size_t start = at;
        while (at < size && !marks[at])
            at++;
        g_string_append_len(out, text + start, (gssize)(at - start));
        g_string_append(out, at < size ? TR_REDACTED : "");
        at += strlen(marks + at);
    }
    return g_string_free(out, false);
}

char *tr_redact_setting(const tr_secrets *known, const char *name, const char *text)
{
    g_autofree char *marks = text ? find_secrets(known, name, text) : NULL;
    return text ? replace_marked(text, marks) : NULL;
}

char **tr_redact_words(const tr_secrets *known, const char *const *words)
{
    g_autofree char *line = g_strjoinv(" ", (char **)words),
                    *marks = find_in_words(known, words, line);
    char **clean = g_new0(char *, g_strv_length((char **)words) + 1);
    for (size_t w = 0, at = 0; words[w]; at += strlen(words[w++]) + 1)
        clean[w] = replace_marked(words[w], marks + at);
    return clean;
}

/* Takes over `value`. */
static void remember(tr_secrets *known, char *value)
{
    if (known->values->len < MAX_KNOWN &&
        !g_ptr_array_find_with_equal_func(known->values, value, g_str_equal, NULL))
        g_ptr_array_add(known->values, value);
    else
        g_free(value);
}

/* Only what is surely a secret is remembered: a cache's key may be a commit's hash. */
static bool learn_marked(tr_secrets *known, const char *text, const char *marks)
{
    enum { SHORTEST = 4 };
    bool has_any = false;
    for (size_t start = 0; text[start];) {
        size_t size = marks[start] ? strlen(marks + start) : 1;
        has_any |= marks[start] != HARMLESS;
        if (marks[start] >= TOKEN && size >= SHORTEST)
            remember(known, g_strndup(text + start, size));
        start += size;
    }
    return has_any;
}

bool tr_secrets_learn(tr_secrets *known, const char *name, const char *text)
{
    g_autofree char *marks = find_secrets(NULL, name, text);
    return learn_marked(known, text, marks);
}

bool tr_secrets_learn_words(tr_secrets *known, const char *const *words)
{
    g_autofree char *line = g_strjoinv(" ", (char **)words),
                    *marks = find_in_words(NULL, words, line);
    return learn_marked(known, line, marks);
}

tr_secrets *tr_secrets_new(char *const *environment)
{
    tr_secrets *known = g_new(tr_secrets, 1);
    known->values = g_ptr_array_new_with_free_func(g_free);
    for (; environment && *environment; environment++) {
        g_auto(GStrv) pair = g_strsplit(*environment, "=", 2);
        if (pair[0] && pair[1])
            tr_secrets_learn(known, pair[0], pair[1]);
    }
    return known;
}

tr_secrets *tr_secrets_here(void)
{
    g_auto(GStrv) environment = g_get_environ();
    return tr_secrets_new(environment);
}

void tr_secrets_free(tr_secrets *known)
{
    g_ptr_array_unref(known->values);
    g_free(known);
}
