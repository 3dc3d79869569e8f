/* The sizes past which input is refused. docs/limits.md lists them for users. */
#pragma once

enum {
    TR_MAX_LINE_BYTES = 64 << 20,
    TR_MAX_DOCUMENT_BYTES = 1 << 30, /* a file that is parsed whole, such as JSON */
    TR_MAX_JSON_DEPTH = 4096,
    TR_MAX_NODES = 20 * 1000 * 1000,
    TR_MAX_DEPTH = 1000 * 1000,
    TR_MAX_METRICS = 4096, /* in one run */
    TR_MAX_KEPT_VALUES =
        500 * 1000 * 1000, /* call paths x locations of one Cube metric, unfolded */
    TR_MAX_RUNS_IN_FILE = 100 * 1000,
    TR_MAX_TABLE_CELLS = 50 * 1000 * 1000,
    TR_MAX_MODEL_POINTS = 1000,

    TR_MAX_TRACE_RANKS = 16 << 20,
    TR_MAX_HELD_SLICES = 100 * 1000 * 1000, /* of one thread, in a format that cannot be streamed */
    TR_MAX_MATCHED_RECORDS = 100 * 1000 * 1000, /* the ends of messages and of collectives */

    TR_MAX_NESTING = 100, /* of an expression or a query */
    TR_MAX_QUERY_STEPS = 63,

    /* Profiles shrink 5 to 30 times under gzip; a file made to exhaust memory, 1,000 times. */
    TR_MAX_INFLATION = 200,
    TR_INFLATION_GRACE_BYTES = 128 << 20,
};
