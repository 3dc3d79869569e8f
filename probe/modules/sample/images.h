/* The executable mappings of the process: the program, its libraries, and generated code.
 *
 * They come from /proc/self/maps, since the loader's list takes a lock that a signal handler must
 * not wait for. code.c sees to it that one thread at a time changes them. */
#pragma once

#include "core/module.h"

enum { SAMPLE_MAX_BUILD_ID = 32 };

typedef struct sample_image {
    struct sample_image *next;
    uint32_t id; /* from 1 */
    uintptr_t start, end;
    uintptr_t header; /* where the file's first page is mapped, or 0 */
    uint64_t inode;
    atomic_bool is_unloaded;
    uint32_t last_scan; /* that found it */

    /* After sample_image_open: */
    bool is_open, is_named;
    uintptr_t bias;         /* an address less this is the address in the file */
    uintptr_t unwind_index; /* .eh_frame_hdr, or 0 */
    uint8_t build_id[SAMPLE_MAX_BUILD_ID], build_id_size;

    char path[];
} sample_image;

/** Among those that are known, and still loaded. Any thread may ask. */
sample_image *sample_image_at(uintptr_t address);

/** Brings the list up to date. */
void sample_images_scan(void);

/** Reads the image's headers, unless that was done. */
void sample_image_open(sample_image *image);

/** After a dlclose. Any thread may call it. */
void sample_images_forget_unloaded(void);

/** Prints those that were opened. */
void sample_images_write(void);

/** Prints the image only once, until the second function is called. */
void sample_image_write_name(const sample_image *image);
void sample_images_forget_names(void);
