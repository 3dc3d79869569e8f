/* The code that is measured, as git and CI's variables describe it. */
#pragma once

#include "base/git.h"
#include "base/json_writer.h"

typedef struct {
    char *commit, *branch; /* NULL outside a repository and CI */
    tr_lineage lineage;
    char **parents; /* NULL if they are not known */
    bool dirty;
    double pull_request; /* NaN if there is none */
} tr_checkout;

/** That of the current folder. */
tr_checkout tr_checkout_here(void);

/** A commit of the current folder's repository, as if it were checked out. If `name` is none, it is
 * all unknown. */
tr_checkout tr_checkout_of(const char *name);

void tr_checkout_clear(tr_checkout *checkout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_checkout, tr_checkout_clear)

/** Writes that section of a record. */
void tr_describe_checkout(const tr_checkout *checkout, tr_json_writer *w);

/** Writes only the members that place its commit in a history. */
void tr_describe_commit(const tr_checkout *checkout, tr_json_writer *w);
