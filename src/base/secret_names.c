#include "base/secret_names.h"

#include <string.h>

#include "base/secrets.h"
#include "base/text.h"

bool tr_holds_any(const char *text, const char *const *parts)
{
    while (*parts && !strstr(text, *parts))
        parts++;
    return *parts != NULL;
}

bool tr_may_hold_a_name(const char *text)
{
    static const char *const STEMS[] = {"pass",   "pw",         "secret", "token", "key",
                                        "auth",   "cred",       "cookie", "sig",   "jwt",
                                        "bearer", "lm_project", NULL};
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return tr_holds_any(lower, STEMS) || strstr(text, "_PAT");
}

#define WORD(choices) "(?<![a-z])(?:" choices ")"
#define JOINED "[_. -]?"

/* "eos_token" is a word of a language model, and "password_hash" names a method. */
static const char OTHER_THINGS[] =
    WORD("eos|bos|pad|unk|sep|cls|mask|stop|per|first|next|max|min|num") JOINED
    "token$"
    "|(password|secret|token|key)[_.-](hash|sharing|dist|type|mode|alg(o|orithm)?|format|name)$";

static const char PASSWORDS[] =
    "(pass(word|wd|phrase|code)|secret|(db|sql|pg|user|admin|root|login|auth|credentials|mail|smtp|"
    "ssh|ftp|proxy|store)" JOINED "(pass|pwd?))\\d*$";

/* STAR-CCM+ takes its licence as -podkey or LM_PROJECT. */
#define KEYS                                                                                       \
    "(api|access|secret|private|licen[cs]e|auth|account|client|encryption|signing|master|app|"     \
    "session|deploy|pod)" JOINED "key"
static const char TOKENS[] =
    "(token|authorization|bearer|" KEYS "|" WORD("jwt") "|(?-i:_PAT)|^LM_PROJECT)\\d*$";

/* Also a variable that has one of the names above in its middle, as in GITHUB_TOKEN_RO. */
static const char VAGUE_NAMES[] =
    WORD("(pass|pwd?|auth|credentials?|creds|cookie)$|"
         "((password|passwd|secret)s?|jwt|" KEYS ")(?![a-z])|(?-i:TOKEN_)");

tr_claim tr_claim_of(const char *name)
{
    static GRegex *others, *passwords, *tokens, *vague, *keys;
    name += g_str_has_prefix(name, "-D") ? 2 : 0;
    if (!tr_may_hold_a_name(name) || tr_text_matches(&others, OTHER_THINGS, name))
        return TR_CLAIM_NONE;
    if (tr_text_matches(&passwords, PASSWORDS, name))
        return TR_CLAIM_PASSWORD;
    if (tr_text_matches(&tokens, TOKENS, name))
        return TR_CLAIM_TOKEN;
    if (tr_text_matches(&vague, VAGUE_NAMES, name))
        return TR_CLAIM_VAGUE;
    return tr_text_matches(&keys, WORD("key|sig|signature|token") "(?![a-z])", name)
               ? TR_CLAIM_KEY
               : TR_CLAIM_NONE;
}

#define NUMBER "[-+]?\\d{1,6}(\\.\\d+)?(e[-+]?\\d+)?[a-z%]{0,2}"

/* What is short, a number, a file or words: "loop-unroll-4", "LoopVectorize" or "mem2reg". */
static const char ORDINARY[] =
    "^(.{0,5}|[\\d.]+|[.~]*/.*|[\\w/.-]+\\.[a-z]\\w{1,3}|(?-i)[A-Z]?[a-z_ -]+[.:]?"
    "|[a-z]{2,12}([_-][a-z]{2,12})+[_-]\\d{1,3}|([A-Z][a-z]{3,12}){2,}|[a-z]{3,12}2[a-z]{3,12})\\z";

/* A long run with digits in it, a long one of both cases, or a UUID. */
static const char GENERATED[] =
    "^((?=.*[a-z\\d]{14})(?=.*\\d.*\\d)(?=.*[a-z])\\S{16,}|(?-i:(?=(.*?[a-z][A-Z]){5}))\\S{20,}"
    "|\\w{8}(-\\w{4}){3}-\\w{12})\\z";

/* People who make up a password often say what it is. */
static bool calls_itself_secret(const char *value)
{
    static GRegex *words;
    return tr_text_matches(&words, "^[^/.]*(secret|passw)[^/.]*\\z", value);
}

bool tr_is_secret(tr_claim said, const char *value)
{
    enum { LONGEST_PLAIN = 256 };
    static GRegex *switches, *numbers, *ordinary, *generated;
    if (said == TR_CLAIM_NONE ||
        tr_text_matches(&switches,
                        "^(|on|off|true|false|yes|no|none|null|[01]|\\{\\w+\\}|\\$\\{\\w+\\}|"
                        "\\$\\(.*|(?-i)\\$[A-Z_]+)\\z",
                        value))
        return false;
    if (said == TR_CLAIM_PASSWORD || strlen(value) > LONGEST_PLAIN)
        return true;
    if (tr_text_matches(&numbers, "^" NUMBER "\\z", value))
        return false;
    if (said == TR_CLAIM_TOKEN || (said == TR_CLAIM_VAGUE && calls_itself_secret(value)))
        return true;
    return !tr_text_matches(&ordinary, ORDINARY, value) &&
           (said == TR_CLAIM_VAGUE || tr_text_matches(&generated, GENERATED, value));
}

/* As metadata, a deck's setting has "input." before its name. */
bool tr_is_plain_token(const char *name, const char *value)
{
    static GRegex *names, *plain;
    return tr_text_matches(&names, "^(input\\.)?(?-i)[Tt]oken\\z", name) &&
           tr_text_matches(&plain,
                           "^((?-i)[A-Z]?[a-z]{1,13}([_-](v?\\d|[a-z]{1,13}))?|\\d{1,9})[\\])]?\\z",
                           value) &&
           !calls_itself_secret(value);
}

const char *tr_name_as_label(const char *name)
{
    bool is_pass = g_ascii_strcasecmp(name, "pass") == 0 || g_ascii_strcasecmp(name, "pw") == 0;
    return is_pass || tr_claim_of(name) == TR_CLAIM_KEY ? "" : name;
}
