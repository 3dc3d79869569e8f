/* The program that a command runs, and how it was built. */
#pragma once

#include "base/json_writer.h"
#include "measure/command_files.h"

typedef struct {
    char *path, *sha256;
    GArray *libraries;        /* of tr_pair: the name that it asks for, and the file that it gets */
    GPtrArray *own_libraries; /* the paths of those that are not the system's */
    GArray *options, *dependencies; /* of tr_pair, from its CMake cache */
    char *compiler;
} tr_program;

/** The one of `words` that names the measured program: the first executable file that is no
 * launcher, no shell and no tool such as env. Without one, it is the first word. */
const char *tr_find_program(tr_lookup lookup, char *const *words);

/** A new text: that program's path, from the current folder and PATH; or NULL. */
char *tr_program_path(char *const *words);

/** `library_path` and `directory` are those that it runs with; each may be NULL. Without a
 *  `cmake_cache`, one is looked for in the folders above the program. */
tr_program *tr_program_new(const char *path, const char *library_path, const char *directory,
                           const char *cmake_cache, GError **error);
void tr_program_free(tr_program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_program, tr_program_free)

/** A record's "build". */
void tr_describe_program(const tr_program *program, tr_json_writer *w);

typedef enum {
    TR_MPI_NONE,
    TR_MPI_OPEN_MPI,
    TR_MPI_MPICH, /* or one like it, that finds its job through the variables of PMI alone */
    TR_MPI_OTHER,
} tr_mpi_kind;

/** The MPI that it is linked with. */
tr_mpi_kind tr_program_mpi(const tr_program *program);

bool tr_is_elf(const char *path);
