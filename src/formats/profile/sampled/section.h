/* The sampler's section of one probe file, as it is written. docs/probe.md has the format. */
#pragma once

#include "base/error.h"
#include "base/str.h"

enum { TR_SAMPLE_COUNTERS = 3, TR_SAMPLE_MAX_THREADS = 1024 };
#define TR_NO_RAW_NODE UINT32_MAX

typedef enum {
    TR_RAW_FRAME,
    TR_RAW_LOST,
    /* The scopes: */
    TR_RAW_THREAD,
    TR_RAW_REGION,
    TR_RAW_CALL,
    TR_RAW_TEAM,
    TR_RAW_WORKER,
} tr_raw_kind;

/** The texts are interned for good. */
typedef struct {
    const char *path, *build_id; /* the second may be NULL */
} tr_raw_image;

typedef struct {
    tr_raw_kind kind;
    uint32_t parent; /* an earlier node's index, or TR_NO_RAW_NODE */
    uint32_t thread;
    double running_s, absent_s, counts[TR_SAMPLE_COUNTERS];

    /* Of a frame. Its function starts at 0 if it has no unwinding rules. */
    tr_raw_image image;
    uint64_t address, function, function_bytes;

    /* Of a region or a call. */
    const char *name;
    double calls, bytes, flops, traffic_bytes;

    uint64_t end_id; /* where a region ended, or where a thread's creator was at its end; or 0 */
} tr_raw_node;

typedef struct {
    double samples, dropped, unsampled_threads, crowded;
    bool has_counters;
} tr_sample_counts;

typedef struct tr_sample_section tr_sample_section;

tr_sample_section *tr_sample_section_new(void);
void tr_sample_section_free(tr_sample_section *section);

bool tr_sample_section_read(tr_sample_section *section, tr_str line, GError **error);

const tr_raw_node *tr_sample_section_nodes(const tr_sample_section *section, size_t *count);
tr_sample_counts tr_sample_section_counts(const tr_sample_section *section);

/** The index of the node with this id, or TR_NO_RAW_NODE. */
uint32_t tr_sample_section_find(const tr_sample_section *section, uint64_t id);
