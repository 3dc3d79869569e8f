/* Each rule marks bytes of the text, and each run of marked bytes is then replaced or remembered.
 * A byte's mark is the strongest claim that it fell under. */
#include "base/secrets.h"

#include <string.h>

#include "base/regex.h"
#include "base/secret_names.h"
#include "base/text.h"

struct tr_secrets {
    GPtrArray *values;
    GHashTable
        *given; /* the passwords in a command: a setting that is just one of them is secret too */
};

enum { MAX_KNOWN = 256, SHORTEST_DISTINCT = 6 };

static void mark(char *marks, size_t start, size_t end, tr_claim said)
{
    for (size_t i = start; i < end; i++)
        marks[i] = (char)MAX(marks[i], (char)said);
}

/* A secret that its place or its form gives away: the one group of a pattern. Patterns are slow, so
 * one is tried only on a text that holds one of its hints. */
typedef struct {
    const char *const *hints;
    const char *pattern;
    bool is_unsure; /* so the value is not looked for elsewhere */
} shape;

#define HINTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const shape SHAPES[] = {
    /* A token as a URL's user; or its password, unless that is a port or an image's tag. */
    {HINTS("@"), "(?|//([\\w-]{20,}+:[^\\s/]{0,999})@|https?://([^\\s/:@]{20,999}+)@"
                 "|//[^\\s/:]{0,99}+:(?!\\d+/)([^\\s/]{1,999}|[^\\s@]{1,99}+)@(?!sha256:))"},
    {HINTS("@"), "https?://([^\\s/:@]{1,19}+)@(?![^\\s/]*@)", .is_unsure = true},
    /* A database's address without a scheme, and as Oracle writes it. */
    {HINTS("@"), "(?<![^\\s='\"])\\w[\\w.-]{0,99}+:(?!\\d+@)([^\\s/@:]{1,99}+)"
                 "@(?:tcp\\(|[\\w.-]++(?::\\d+)?/|[\\w-]++(?:\\.[\\w-]++){2})"},
    {HINTS("sqlplus", "oracle:"), "(?:sqlplus[^\\n/]{0,99} |oracle:\\w+:)\\w+/([^\\s/@]+)@"},
    /* The same, as release 0.1.0 put it into the name of a case. */
    {HINTS("%40"), "%2F%2F[\\w.-]{0,99}+%3A([\\w.~%+=-]{1,200})%40"},
    {HINTS("hooks"), "(?://hooks\\.slack\\.com/services|//\\S{1,99}/(?:web)?hooks)/([\\w/-]{20,})"},
    /* A user and a password in one option, as for curl, or in two. */
    {HINTS("u ", "-user", "-login"),
     "(?<!\\S)(?:-u|--user|--proxy-user|--login|curl(?: [^\\n]{0,200}?)? -[a-z]+u)[ =]['\"]?"
     "(?!\\d+:)[\\w.@-]{1,99}+(?<!\\.py):(?!:|//)([^\\s'\"]+)"},
    /* Tools whose option for it has one letter. */
    {HINTS("mysql", "mariadb"), "\\b(?:mysql|mariadb)[^\\n]{0,200}?\\s(?-i:-p)(\\S+)"},
    {HINTS("sshpass", " login ", "mongo"),
     "\\b(?:sshpass|(?:(?:docker|podman|registry) login|mongo)[^\\n]{0,200}?) (?-i:-p) ?(\\S+)"},
    {HINTS("ipmitool"), "\\bipmitool[^\\n]{0,200}? (?-i:-P) ?(\\S+)"},
    {HINTS("redis-"), "\\bredis-(?:cli|benchmark)[^\\n]{0,200}? -a (\\S+)"},
    {HINTS("wandb login"), "\\bwandb login (?:--\\w+ )*(\\w\\S{15,})"},
    {HINTS("Bearer ", "bearer "), "\\bbearer ([\\w.~+/=-]{16,})"},
    {HINTS("Cookie: ", "cookie: "), "\\bcookie: (\\w+=[^\\n'\"]+)"},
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
        if (!tr_holds_any(text, SHAPES[s].hints))
            continue;
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(tr_regex_once(&patterns[s], SHAPES[s].pattern, G_REGEX_CASELESS), text, 0,
                      &match);
        for (int start, end; g_match_info_matches(match); g_match_info_next(match, NULL))
            if (g_match_info_fetch_pos(match, 1, &start, &end))
                mark(marks, (size_t)start, (size_t)end,
                     SHAPES[s].is_unsure ? TR_CLAIM_VAGUE : TR_CLAIM_TOKEN);
    }
}

/* A quote may be escaped, as in a compiler's flags or in JSON within JSON. */
#define QUOTE "\\\\*[\"']"
#define COLOURS "(?:\\e\\[[\\d;]*m)*"

/* A name, and what stands between it and its value. */
static const char NAMES[] =
    "(?:\\e\\[[\\d;]*m|(?<![\\w.-]))"
    /* As launchers, LAMMPS, csh and C set a variable. */
    "(?<setter>(?:-g?env|-+mca|-var|variable|setenv|define)\\h+)?"
    "(?<name>(?:api\\h(?=key))?[\\w.-]++)"
    /* NAME=, NAME:, ["NAME"] =, NAME(1) =, and CMake's NAME:STRING= */
    "(?:(?<sign>(?:" QUOTE "\\]?|\\(\\d+\\))?(?::STRING|:BOOL)?"
    "(?:\\h+[:=]+>?\\h*|=>?|:(?!:)" COLOURS "\\h*)"
    /* <NAME>, name="NAME" value=, and {"name": "NAME", "value": */
    "|>(?=[^<\\n]{0,999}+</)|\"(?:\\h+type=\"\\w+\")?,?\\h*\"?value\"?[=:]\\h*)"
    /* ['--NAME', ' as Python prints a command; or blanks, perhaps up to the next line */
    "|(?<comma>" QUOTE ",\\h*)(?=" QUOTE "[^-])"
    "|(?:\\h*\\\\\\n\\h*|\\h+)(?!-)(?:(?:(?<style>string|index)|is)\\h+)?)";

/* A value is quoted, or an element's text, or else ends at a blank or where a list's next setting
 * starts. */
static const char VALUE[] =
    "\\G(?:(?:bearer|basic|token)\\h+)?(?|(?:[\"']?\\\\+\"|'\"|\"')([^\\\\\"'\\n]+)"
    "|\"((?:[^\"\\\\\\n]|\\\\.)*+)|'([^'\\n]*)|(?<=[^=]>)([^<\\n]*)"
    "|((?:[^\\s,;&\"']++|[,;&](?=\\S)(?![\\w.-]++=)|(?<=\\w)[\"'](?=\\w))++))";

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

/* `before` is the character that precedes the name, and `rest` the text from its value on. */
static tr_claim claim_in_text(const GMatchInfo *match, const char *name, char before,
                              const char *rest)
{
    static GRegex *words_of_prose;
    tr_claim said = tr_claim_of(name);
    if (said == TR_CLAIM_NONE)
        return said;
    g_autofree char *sign = g_match_info_fetch_named(match, "sign");
    bool has_sign = sign && *sign, is_assigned = has_sign && strchr(sign, '=');
    if (before == '/' && !(has_sign && *sign == '=')) /* a file, or a URL's user */
        return TR_CLAIM_NONE;
    if (is_assigned)
        return before == '?' || before == '&' ? MAX(said, TR_CLAIM_TOKEN) : said;
    if (*name == '-' || has_group(match, "setter") || has_group(match, "style"))
        return takes_no_value(name) ? TR_CLAIM_NONE : said;
    /* What is left may be prose: "PASS: test_3d", "--mode pw Si_64", "wrong password for me". */
    if (has_group(match, "comma") ||
        (!strpbrk(has_sign ? sign : "", "\"'>") &&
         tr_text_matches(&words_of_prose, "^(pass|pw)\\z", name) && (!has_sign || *name == 'P')))
        return TR_CLAIM_NONE;
    bool is_quoted = *rest == '"' || *rest == '\'';
    return has_sign || (is_quoted && said == TR_CLAIM_PASSWORD) ? said : MIN(said, TR_CLAIM_VAGUE);
}

/* As in "Unexpected token: nx", which says why a deck was refused. */
static bool is_a_parsers_word(const char *text, size_t at)
{
    static const char *const ADJECTIVES[] = {"expected ", "nknown ", "nrecognized ", NULL};
    for (const char *const *word = ADJECTIVES; *word; word++)
        if (at >= strlen(*word) && g_str_has_prefix(text + at - strlen(*word), *word))
            return true;
    return false;
}

/* Returns where to go on from. */
static size_t mark_value(const char *text, size_t size, const GMatchInfo *named, char *marks)
{
    static GRegex *values;
    int first = 0, start = 0, end = 0;
    g_match_info_fetch_pos(named, 0, &first, &end);
    char before = first > 0 ? text[first - 1] : '\0';
    g_autofree char *name = g_match_info_fetch_named(named, "name");
    tr_claim said = claim_in_text(named, name, before, text + end);
    if (is_a_parsers_word(text, (size_t)first))
        said = MIN(said, TR_CLAIM_KEY);
    size_t name_end = (size_t)end;
    g_autoptr(GMatchInfo) match = NULL;
    if (said == TR_CLAIM_NONE ||
        !g_regex_match_full(tr_regex_once(&values, VALUE, G_REGEX_CASELESS), text, (gssize)size,
                            end, G_REGEX_MATCH_ANCHORED, &match, NULL))
        return name_end;
    g_match_info_fetch_pos(match, 1, &start, &end);
    g_autofree char *value = g_match_info_fetch(match, 1);
    bool is_in_url = before == '?' || before == '&';
    if (!tr_is_secret(said, value) || (!is_in_url && tr_is_plain_token(name, value)))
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
        if (!g_regex_match_full(tr_regex_once(&names, NAMES, G_REGEX_CASELESS), text, (gssize)size,
                                (int)at, 0, &match, NULL))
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
            mark(marks, (size_t)(at - text), (size_t)(at - text) + size, TR_CLAIM_TOKEN);
    }
}

/* A new array with a claim for each byte of the text, and TR_CLAIM_NONE after them. */
static char *find_secrets(const tr_secrets *known, const char *name, const char *text)
{
    enum { SHORTEST_TOKEN = 20 };
    size_t size = strlen(text);
    char *marks = g_new0(char, size + 1);
    tr_claim said = name ? tr_claim_of(name) : TR_CLAIM_NONE;
    if (name && known && g_hash_table_contains(known->given, text))
        mark(marks, 0, size, TR_CLAIM_PASSWORD);
    if (said == TR_CLAIM_TOKEN && tr_is_plain_token(name, text))
        return marks;
    if (tr_is_secret(said, text))
        mark(marks, 0, size, said);
    if (size >= SHORTEST_TOKEN || strpbrk(text, "@ ="))
        mark_shapes(text, marks);
    if (strpbrk(text, "=:> \t") && tr_may_hold_a_name(text))
        mark_named_values(text, size, marks);
    /* Regions or benchmarks that lost part of their names would merge, so a doubt is not enough. */
    if (g_strcmp0(name, "name") == 0 || g_strcmp0(name, "benchmark") == 0)
        for (size_t i = 0; i < size; i++)
            marks[i] = (char)(marks[i] >= TR_CLAIM_TOKEN ? marks[i] : TR_CLAIM_NONE);
    mark_known(known, text, marks);
    return marks;
}

/* In a command, a value is known to end with its word, whatever it holds. A shell's script, which
 * follows -c, is text like any other. */
static void mark_word(const char *previous, const char *word, char *marks)
{
    static GRegex *options, *scripts, *settings;
    tr_claim said = tr_text_matches(&options, "^-[\\w.-]+\\z", previous) &&
                            !takes_no_value(previous) && *word != '-'
                        ? tr_claim_of(previous)
                        : TR_CLAIM_NONE;
    if (tr_is_secret(said, word))
        mark(marks, 0, strlen(word), said);
    if (!tr_text_matches(&settings, "^(-[\\w.-]+|(?-i)[A-Z\\d_]+)=", word) ||
        tr_text_matches(&scripts, "^-[a-z]?c\\z", previous))
        return;
    size_t sign = strcspn(word, "=");
    g_autofree char *name = g_strndup(word, sign);
    if (tr_is_secret(tr_claim_of(name), word + sign + 1))
        mark(marks, sign + 1, strlen(word), tr_claim_of(name));
}

/* The marks of `line`, which is the words with a blank between each two. */
static char *find_in_words(const tr_secrets *known, const char *const *words, const char *line)
{
    char *marks = find_secrets(known, NULL, line);
    for (size_t w = 0, at = 0; words[w]; at += strlen(words[w++]) + 1) {
        mark_word(w > 0 ? words[w - 1] : "", words[w], marks + at);
        if (w > 0 && known && strlen(words[w]) >= SHORTEST_DISTINCT &&
            g_ptr_array_find_with_equal_func(known->values, words[w], g_str_equal, NULL))
            mark(marks, at, at + strlen(words[w]), TR_CLAIM_TOKEN);
    }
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
static void remember(tr_secrets *known, char *value, bool is_given)
{
    if (is_given && strlen(value) >= SHORTEST_DISTINCT)
        g_hash_table_add(known->given, g_strdup(value));
    if (known->values->len < MAX_KNOWN &&
        !g_ptr_array_find_with_equal_func(known->values, value, g_str_equal, NULL))
        g_ptr_array_add(known->values, value);
    else
        g_free(value);
}

/* Only what is surely a secret is remembered: a cache's key may be a commit's hash. */
static bool learn_marked(tr_secrets *known, const char *text, const char *marks, bool is_command)
{
    enum { SHORTEST = 4 };
    bool has_any = false;
    for (size_t start = 0; text[start];) {
        size_t size = marks[start] ? strlen(marks + start) : 1;
        has_any |= marks[start] != TR_CLAIM_NONE;
        if (marks[start] >= TR_CLAIM_TOKEN && size >= SHORTEST)
            remember(known, g_strndup(text + start, size),
                     is_command && marks[start] == TR_CLAIM_PASSWORD);
        start += size;
    }
    return has_any;
}

bool tr_secrets_learn(tr_secrets *known, const char *name, const char *text)
{
    g_autofree char *marks = find_secrets(NULL, name, text);
    return learn_marked(known, text, marks, false);
}

bool tr_secrets_learn_words(tr_secrets *known, const char *const *words)
{
    g_autofree char *line = g_strjoinv(" ", (char **)words),
                    *marks = find_in_words(NULL, words, line);
    return learn_marked(known, line, marks, true);
}

tr_secrets *tr_secrets_new(char *const *environment)
{
    tr_secrets *known = g_new(tr_secrets, 1);
    known->values = g_ptr_array_new_with_free_func(g_free);
    known->given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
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
    g_hash_table_unref(known->given);
    g_free(known);
}
