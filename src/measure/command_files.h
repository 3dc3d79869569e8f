/* The files that a command names: in its words, and in the scripts that those lead to. */
#pragma once

#include "measure/benchmark.h"

/** Where a command's names are looked up. */
typedef struct {
    const char *directory; /* NULL for the current one */
    const char *path;      /* the command's PATH */
} tr_lookup;

static inline tr_lookup tr_lookup_here(void)
{
    return (tr_lookup){NULL, g_getenv("PATH")};
}

/** A new text: `path`, made absolute from `directory`, which is NULL for the current one. */
char *tr_path_from(const char *directory, const char *path);

/** A new text: the absolute path of the executable file that `word` would start, or NULL. */
char *tr_which(tr_lookup lookup, const char *word);

/** Whether a program or a library is the operating system's, and so no part of the user's build. */
bool tr_is_system_file(const char *path);

typedef struct {
    /* Both are of tr_pair: a file's name as it is written, and its path. */
    GArray *code; /* programs and scripts, without the system's */
    GArray *data; /* any other file in the words, be it an input or an output */
    /* The words and the shell scripts, without their comments, to see what they mention. */
    GString *text;
} tr_command_files;

/** `words` ends in NULL. */
tr_command_files tr_find_command_files(tr_lookup lookup, char *const *words);
void tr_command_files_clear(tr_command_files *files);
