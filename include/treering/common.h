/* What every treering header shares: linkage, failure and the version. */
#ifndef TREERING_COMMON_H
#define TREERING_COMMON_H

#ifdef __cplusplus
#define TR_API extern "C" __attribute__((visibility("default")))
#else
#define TR_API __attribute__((visibility("default")))
#endif
#define TR_MUST_USE __attribute__((warn_unused_result))

typedef enum {
    TR_OK = 0,
    TR_BAD_INPUT = 1,   /**< A file is unreadable, malformed, no profile, or past a limit. */
    TR_BAD_REQUEST = 2, /**< The arguments do not fit the data: an unknown metric, say. */
    TR_GATE_FAILED = 3, /**< No error: the results are there, and the command would exit with 1. */
    TR_CANCELLED = 4,
} tr_status;

/** Why a call failed. Functions that take one accept NULL. */
typedef struct {
    char message[1024]; /**< One line that names the file, the place and the cause. */
} tr_error;

/** The library's version, such as "0.2.0". */
TR_API const char *tr_version(void);

#endif
