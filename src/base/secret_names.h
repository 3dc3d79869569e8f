/* What a name says of its value.
 *
 * Hiding too much does harm as well: two configurations that differ only in a hidden value become
 * one series. So the vaguer a name is, the more its value has to look like a secret. */
#pragma once

#include <stdbool.h>

typedef enum {
    TR_CLAIM_NONE,
    TR_CLAIM_KEY,      /* "sort_key": only if the value looks random */
    TR_CLAIM_VAGUE,    /* "pass": unless it is a number, a file or made of words */
    TR_CLAIM_TOKEN,    /* unless it is a small number */
    TR_CLAIM_PASSWORD, /* whatever it is */
} tr_claim;

/** Whether the text has one of `parts`, a list that ends in NULL. */
bool tr_holds_any(const char *text, const char *const *parts);

/** A quick test, which nearly all texts fail. */
bool tr_may_hold_a_name(const char *text);

tr_claim tr_claim_of(const char *name);
bool tr_is_secret(tr_claim said, const char *value);

/** As in token=word. No service issues such a token, but a parser or a model has many. */
bool tr_is_plain_token(const char *name, const char *value);
