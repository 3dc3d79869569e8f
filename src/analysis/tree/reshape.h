/* Moves a study's values onto another tree. Squashing, renaming, flat profiles and caller trees are
 * all this one operation. Values merge rank by rank, as their metric says, and are folded anew. */
#pragma once

#include "data/profile/measure.h"

typedef enum {
    TR_INCLUSIVE_MEASURED,  /* stored inclusive values move as they are; others are summed anew */
    TR_INCLUSIVE_RESUMMED,  /* all are summed anew from the exclusive ones */
    TR_INCLUSIVE_OUTERMOST, /* all move as they are, but not from below a node with the same target
                             */
} tr_inclusive_rule;

typedef struct {
    tr_tree *tree;   /* the new one */
    tr_node *target; /* for each old node: where its values go, or TR_NO_NODE */
    bool *heirloom;  /* for each old node: only its exclusive values that add up go there */
    tr_inclusive_rule inclusive;
} tr_shape;

/** A shape with an empty tree, in which no node has a target yet. */
tr_shape *tr_shape_new(const tr_tree *old, tr_inclusive_rule inclusive);
void tr_shape_free(tr_shape *shape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_shape, tr_shape_free)

/** Replaces `*study`, whose runs must have kept their ranks. On failure it is left as it was. */
bool tr_reshape(tr_study **study, const tr_shape *shape, tr_notes *notes, GError **error);

/** The same as a new study. */
tr_study *tr_reshaped(const tr_study *study, const tr_shape *shape, tr_notes *notes,
                      GError **error);

/** Frees `*study` and puts `with` in its place, unless that is NULL. */
bool tr_replace_study(tr_study **study, tr_study *with);

/** Adds one row of a column, with its total and weight if it has them, to a row of another.
 *  `locations` maps the source's locations, and `whole` stands for that of a run with one. */
void tr_move_row(tr_column *to, tr_node to_row, const tr_column *from, tr_node row,
                 const uint32_t *locations, uint32_t whole);
