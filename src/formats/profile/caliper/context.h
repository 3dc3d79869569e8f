/* The context tree of a .cali stream.
 *
 * Its nodes are (attribute, value) pairs, and declare the attributes too. A record refers to a node
 * and means that node with all its ancestors. What such a chain says (a call path, a rank) is
 * worked out at its first use and kept, so that a reference costs one look-up however deep it is.
 */
#pragma once

#include "formats/profile/caliper/meaning.h"
#include "formats/reader.h"

typedef struct tr_cali_context tr_cali_context;

typedef struct {
    const char *name, *alias, *unit; /* the last two may be NULL */
    tr_cali_role role;
    bool numeric, hidden, global;
    bool in_path;
    bool splits;     /* its values become children of the regions */
    bool ends_other; /* marks the end of something that is not in the path */
} tr_cali_attribute;

/** What a record says besides its measurements. */
typedef struct {
    tr_node row; /* TR_NO_NODE outside all regions */
    uint32_t location;
    bool other_channel; /* belongs to a spot channel other than the region profile */
    bool ends_other;
    const char *module, *source_line;
    const char *part; /* the value of the attribute that splits regions */
} tr_cali_place;

#define TR_CALI_NOWHERE ((tr_cali_place){.row = TR_NO_NODE, .location = TR_WHOLE_RUN})
#define TR_CALI_NO_ID UINT64_MAX

/** Call paths and ranks are added to `run` as records use them. */
tr_cali_context *tr_cali_context_new(tr_run *run, const tr_read_opts *opts);
void tr_cali_context_free(tr_cali_context *context);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_cali_context, tr_cali_context_free)

/** Defines a node. A repeated definition must be the same, and is refused if `strict`. */
bool tr_cali_define(tr_cali_context *context, uint64_t id, uint64_t attribute, uint64_t parent,
                    tr_str data, bool strict, GError **error);

const tr_cali_attribute *tr_cali_attribute_of(tr_cali_context *context, uint64_t id,
                                              GError **error);

/** Sets `place` from the `count` references of a record. */
bool tr_cali_locate(tr_cali_context *context, const uint64_t *refs, size_t count,
                    tr_cali_place *place, GError **error);

/** Adds the chain of node `id` to the run's metadata. */
bool tr_cali_add_metadata(tr_cali_context *context, uint64_t id, GError **error);

/** Every attribute declared so far, as a new array of borrowed tr_cali_attribute. */
GPtrArray *tr_cali_attributes(tr_cali_context *context);
