/* What the sampled addresses of a run's processes stand for. Each is looked up once. */
#pragma once

#include "formats/binary/binary.h"
#include "formats/profile/sampled/section.h"

typedef enum {
    TR_OWNER_PROGRAM, /* or any library but those below */
    TR_OWNER_SYSTEM,  /* the loader, and the languages' own libraries */
    TR_OWNER_OPENMP,
    TR_OWNER_MPI,
    TR_OWNER_NOBODY, /* a stub, the kernel's vDSO or the probe: it counts for its caller */
} tr_owner;

typedef struct {
    tr_owner owner;
    bool has_symbol;
    const char *module;  /* the file's name */
    tr_binary *binary;   /* NULL if it cannot be read */
    const char *failure; /* why not, if it is a file */
    uint64_t address, function, function_bytes;
    /* The function, and then those that are inlined there. The first name may be empty, if it is
     * the body of a parallel region. */
    tr_frame *frames;
    size_t frame_count;
    bool spins; /* the function does nothing itself but wait for other threads */
} tr_place;

typedef struct tr_places tr_places;

tr_places *tr_places_new(void);
void tr_places_free(tr_places *places);

/** The number of the frame's place, from 0. */
uint32_t tr_places_add(tr_places *places, const tr_raw_node *frame);

const tr_place *tr_places_at(const tr_places *places, uint32_t number);
