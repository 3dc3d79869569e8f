/* An OTF2 archive that is being written: its definitions, each made once, and its size.
 *
 * Times are nanoseconds from the start of the run. Like the other files that include this one, it
 * needs libotf2. */
#pragma once

#include <otf2/otf2.h>

#include "base/error.h"

typedef struct tr_archive tr_archive;

/** Writes `folder`/traces.otf2, for a run of this length and with this many MPI ranks and traced
 *  threads. Once it has `limit_bytes` it only counts what it is given. */
tr_archive *tr_archive_new(const char *folder, uint64_t length_ns, uint32_t mpi_size,
                           uint64_t threads, uint64_t limit_bytes);

/** Writes the definitions. `date_ns` is the time of day at 0. */
bool tr_archive_finish(tr_archive *archive, uint64_t date_ns, GError **error);
void tr_archive_free(tr_archive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_archive, tr_archive_free)

/** Whether it was given more than fits; and then, up to which time all would have. */
bool tr_archive_is_full(const tr_archive *archive);
uint64_t tr_archive_fitting_ns(const tr_archive *archive);

/* Definitions */

/** `file` may be NULL. */
OTF2_RegionRef tr_archive_region(tr_archive *archive, const char *name, OTF2_RegionRole role,
                                 OTF2_Paradigm paradigm, const char *file);

/** Of MPI, the members are ranks of the world; of OpenMP, locations' `number`s. */
OTF2_GroupRef tr_archive_group(tr_archive *archive, OTF2_Paradigm paradigm, const uint64_t *members,
                               size_t count);
OTF2_GroupRef tr_archive_self_group(tr_archive *archive);

/** All of it together tells one communicator from another. */
typedef struct {
    uint64_t job;
    OTF2_GroupRef groups[2]; /* the second is undefined, except for an intercommunicator */
    OTF2_CommRef parent;
    uint32_t way, tag; /* in which it was made */
    uint32_t ordinal;  /* among those that are otherwise the same */
} tr_comm_identity;

OTF2_CommRef tr_archive_comm(tr_archive *archive, const tr_comm_identity *identity,
                             const char *name);

/** The `ordinal`th window on the communicator. */
OTF2_RmaWinRef tr_archive_window(tr_archive *archive, OTF2_CommRef on, uint32_t ordinal);

enum { TR_ATTRIBUTE_BYTES, TR_ATTRIBUTE_PEER, TR_ATTRIBUTE_COMM, TR_ATTRIBUTE_TAG };

/* Events */

/** One thread of one rank. */
typedef struct {
    tr_archive *archive;
    uint64_t number;
    OTF2_EvtWriter *writer;
    OTF2_AttributeList *attributes; /* for its next event */
    uint64_t now_ns;                /* of its last one */
    uint64_t requests;              /* the ids that it has given out */
    bool is_off;                    /* it has recorded that the measurement stopped */
} tr_location_writer;

/** `clock_error_ns` is how far its times may be off. Only one rank's should be open at a time. */
tr_location_writer *tr_location_open(tr_archive *archive, uint32_t rank, uint32_t thread,
                                     const char *host, uint64_t clock_error_ns);
void tr_location_close(tr_location_writer *out);

/** For TR_WRITE. The first is false if the archive is full or has failed. */
bool tr_location_advance(tr_location_writer *out, uint64_t time_ns, size_t size_bytes);
void tr_location_check(tr_location_writer *out, OTF2_ErrorCode code);

/** Writes a record at `time_ns`, or at the location's last time if that is later. */
#define TR_WRITE_SIZED(size_bytes, out, record, time_ns, ...)                                      \
    (tr_location_advance(out, time_ns, size_bytes)                                                 \
         ? tr_location_check(out, OTF2_EvtWriter_##record((out)->writer, (out)->attributes,        \
                                                          (out)->now_ns, ##__VA_ARGS__))           \
         : (void)0)
#define TR_WRITE(...) TR_WRITE_SIZED(24, __VA_ARGS__)
