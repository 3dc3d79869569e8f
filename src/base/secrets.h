/* Finding passwords and tokens, and putting *** in their place. docs/records.md gives the rules.
 *
 * Every secret becomes the same text, so that a rotated token changes nothing that is stored. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TR_REDACTED "***"

/** Values that were seen to be secrets, and so are found where nothing marks them. */
typedef struct tr_secrets tr_secrets;

/** Starts with those in `environment`, a list of "NAME=VALUE" that may be NULL. */
tr_secrets *tr_secrets_new(char *const *environment);
tr_secrets *tr_secrets_here(void); /* with our own environment */
void tr_secrets_free(tr_secrets *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_secrets, tr_secrets_free)

/** Remembers the secrets in a text, or in a command's words. Returns whether there is any. */
bool tr_secrets_learn(tr_secrets *known, const char *name, const char *text);
bool tr_secrets_learn_words(tr_secrets *known, const char *const *words);

/** A new copy of `text` without its secrets; NULL for NULL. `name` is that of the setting or the
 * variable whose value it is. `known` and `name` may be NULL. */
char *tr_redact_setting(const tr_secrets *known, const char *name, const char *text);

/** The name to pass for a parameter, a table's column or metadata. These tell runs apart, so a name
 * that has other meanings too, such as `pass` or `key`, marks no secret there. */
const char *tr_name_as_label(const char *name);

static inline char *tr_redact(const char *text)
{
    return tr_redact_setting(NULL, NULL, text);
}

/** The same for a command, where one word may mark the next as a secret. Both lists end in NULL. */
char **tr_redact_words(const tr_secrets *known, const char *const *words);
