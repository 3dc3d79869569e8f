/* Tables of options, which drive parsing, --help, the man pages and completion. */
#pragma once

#include "base/error.h"

typedef enum {
    CLI_ONE_WORD,
    CLI_WORDS, /* a list takes all words up to the next option, or the path of a file or folder */
    CLI_ALL_WORDS, /* paths too */
} cli_greed;

/** An option sets whichever of its targets is not NULL. */
typedef struct {
    const char *name;
    const char *value; /* its name in the help; for a choice, the choices, as in "min|max" */
    const char *help;
    char letter;

    bool *flag;
    const char **text;
    GPtrArray **list; /* repeatable; never NULL after parsing */
    cli_greed greedy;
    int *choice; /* the index of the choice, plus `first` */
    int first;
    int *integer;
    double *numbers;
    int count;          /* of the numbers; 0 means one */
    double least, most; /* for integers and numbers, if they differ */
} cli_option;

typedef struct {
    const char *title;
    const cli_option *options; /* up to one without a name */
} cli_section;

enum { CLI_MAX_SECTIONS = 14 };

typedef struct cli_command {
    const char *name; /* for one of a group, both words: "history add" */
    const char *operands;
    const char *summary;
    const char *examples;
    bool draws, makes_page; /* so that -o may name a picture, or HTML */
    cli_section sections[CLI_MAX_SECTIONS];
    bool (*run)(GPtrArray *operands, tr_notes *notes, GError **error);
    /* For a group, up to a NULL. The group's own `run`, if it has one, is for when none is named.
     */
    const struct cli_command *const *members;
} cli_command;

/** Parses what follows the command's name, `argv[0]`, up to the NULL at `argv[argc]`. Words that
 *  are no options go to `operands`. */
bool cli_parse(const cli_command *command, int argc, char **argv, GPtrArray *operands, bool *help,
               GError **error);

/** Reads an option's "5%" as 0.05, and leaves `*share` as it is if `text` is NULL. */
bool cli_parse_percent(const char *option, const char *text, double *share, GError **error);

void cli_print_help(const cli_command *command);

/* The library runs many commands in one process. It saves the options' targets before it parses,
 * and restores them afterwards, so a command must change no other static variable. */
GByteArray *cli_save_defaults(const cli_command *command);
void cli_restore_defaults(const cli_command *command, const GByteArray *saved);

/** A new array of the options of all sections. */
GPtrArray *cli_options_of(const cli_command *command);

/** A new array of `commands`, which end in NULL, with each group's members after it. */
GPtrArray *cli_list_commands(const cli_command *const *commands);

/** "add" for `history add`. */
const char *cli_last_word(const cli_command *command);

/** The whole command line, as it was typed. */
extern char **cli_arguments;
