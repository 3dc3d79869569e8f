/* One Cube metric's .index and .data members: a row of values, by location, for some cnodes. */
#pragma once

#include "data/profile/metric.h"
#include "formats/profile/cube/archive.h"

typedef struct {
    const char *name;
    enum { TR_CUBE_REAL, TR_CUBE_SIGNED, TR_CUBE_UNSIGNED } encoding;
    uint8_t size;   /* of one value */
    uint8_t offset; /* of the number within it */
    tr_combine combine;
} tr_cube_type;

/** NULL for a type whose values are no single number. */
const tr_cube_type *tr_cube_type_named(const char *name);

typedef struct {
    const tr_blob *blob;
    const tr_cube_type *type;
    size_t locations;
    bool big_endian, compressed;
    GArray *positions; /* of uint32_t, one for each stored row; see cube.c for their meaning */
    GArray *blocks;    /* of tr_tar_member, the same; an empty one is a row of zeros */
    GString *packed, *raw;
    bool any_invalid; /* so far, a value was not finite or had wrapped below zero, and became 0 */
} tr_cube_values;

/** `shape` gives the blob, the type and the number of locations. */
tr_cube_values *tr_cube_values_open(tr_cube_values shape, tr_tar_member index, tr_tar_member data,
                                    size_t cnodes, GError **error);
void tr_cube_values_free(tr_cube_values *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_cube_values, tr_cube_values_free)

/** Decodes a stored row whose block is not empty. */
bool tr_cube_values_read(tr_cube_values *values, size_t entry, double *out, GError **error);
