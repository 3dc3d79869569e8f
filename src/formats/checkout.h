/* The code that is measured, as git and CI's variables describe it. */
#pragma once

#include "base/git.h"
#include "base/json_writer.h"

typedef struct {
    char *commit, *branch; /* NULL outside a repository and CI */
    tr_lineage lineage;
    bool dirty;
    double pull_request; /* NaN if there is none */
} tr_checkout;

/** That of the current folder. */
tr_checkout tr_checkout_here(void);
void tr_checkout_clear(tr_checkout *checkout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_checkout, tr_checkout_clear)

/** Writes that section of a record. */
void tr_describe_checkout(const tr_checkout *checkout, tr_json_writer *w);
