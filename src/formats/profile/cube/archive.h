/* The tar archive around a Cube report. Header checksums are ignored: Score-P gets them wrong. */
#pragma once

#include "base/blob.h"

typedef struct {
    uint64_t offset, size;
} tr_tar_member;

/** A new table from each regular member's name, without its folders, to its tr_tar_member. */
GHashTable *tr_tar_members(const tr_blob *blob, GError **error);

/** The name of the first regular member, if `head` starts a tar archive; else NULL. */
char *tr_tar_first_name(tr_str head);
