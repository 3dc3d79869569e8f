/* What a flame graph shows, with no knowledge of pixels or colours. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name; /* borrowed */
    char *tip;
    unsigned depth;
    double start, width; /* fractions of the whole */
    double heat;         /* in a differential graph: from -1, shrank most, to 1, grew most */
} tr_frame;

typedef struct {
    char *title, *subtitle; /* the subtitle may be NULL */
    bool differential;
    GArray *frames;
} tr_flame;

tr_flame *tr_flame_empty(bool differential);
void tr_flame_free(tr_flame *flame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_flame, tr_flame_free)
