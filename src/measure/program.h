/* The program that a command runs, and how it was built. */
#pragma once

#include "base/json_writer.h"
#include "measure/benchmark.h"

typedef struct {
    char *path, *sha256;
    GArray *libraries; /* of tr_pair: the name that it asks for, and the file that it gets */
    GArray *options, *dependencies; /* of tr_pair, from its CMake cache */
    char *compiler;
} tr_program;

/** The first of `words` that is an executable file, and no launcher or shell; else the first. */
char *tr_find_program(char *const *words);

/** Without a `cmake_cache`, one is looked for in the folders above the program. */
tr_program *tr_program_new(const char *path, const char *cmake_cache, GError **error);
void tr_program_free(tr_program *program);

/** A record's "build". */
void tr_describe_program(const tr_program *program, tr_json_writer *w);

/** A new array of tr_pair: the shared libraries of a program or a library. */
GArray *tr_linked_libraries(const char *path);
