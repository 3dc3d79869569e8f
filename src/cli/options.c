#include "cli/options.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>

#include "base/number.h"

char **cli_arguments;

enum { OPERAND = 1, FIRST_LONG = 256 };

static bool set_choice(const cli_option *option, const char *word, GError **error)
{
    g_auto(GStrv) choices = g_strsplit(option->value, "|", -1);
    for (int i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(choices[i], word) == 0) {
            *option->choice = option->first + i;
            return true;
        }
    }
    return tr_fail(error, TR_ERROR_USAGE, "--%s takes %s, not '%s'", option->name, option->value,
                   word);
}

static bool parse_number(const cli_option *option, const char *word, double *value, GError **error)
{
    if (!word)
        return tr_fail(error, TR_ERROR_USAGE, "--%s needs %s", option->name, option->value);
    if (!tr_parse_number(tr_str_of(word), value) || (option->integer && *value != floor(*value)))
        return tr_fail(error, TR_ERROR_USAGE, "--%s takes a %s, not '%s'", option->name,
                       option->integer ? "whole number" : "number", word);
    if (option->least < option->most && (*value < option->least || *value > option->most))
        return tr_fail(error, TR_ERROR_USAGE, "--%s must be from %s to %s, not %s", option->name,
                       tr_number_exact(option->least).text, tr_number_exact(option->most).text,
                       word);
    return true;
}

static bool continues_list(cli_greed greed, const char *word)
{
    if (greed == CLI_ONE_WORD || !word || word[0] == '-')
        return false;
    return greed == CLI_ALL_WORDS || !(strchr(word, '/') && g_file_test(word, G_FILE_TEST_EXISTS));
}

static bool apply(const cli_option *option, char **argv, GError **error)
{
    double number = 0;
    if (option->flag) {
        *option->flag = true;
    } else if (option->text) {
        *option->text = optarg;
    } else if (option->list) {
        g_ptr_array_add(*option->list, optarg);
        while (continues_list(option->greedy, argv[optind]))
            g_ptr_array_add(*option->list, argv[optind++]);
    } else if (option->choice) {
        return set_choice(option, optarg, error);
    } else if (option->integer) {
        if (!parse_number(option, optarg, &number, error))
            return false;
        *option->integer = (int)CLAMP(number, G_MININT, G_MAXINT);
    } else {
        for (int i = 0; i < MAX(option->count, 1); i++)
            if (!parse_number(option, i == 0 ? optarg : argv[optind++], &option->numbers[i], error))
                return false;
    }
    return true;
}

static bool fail_unknown(const GPtrArray *all, const char *word, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    for (size_t i = 0; i < all->len; i++)
        g_ptr_array_add(names, g_strconcat("--", ((const cli_option *)all->pdata[i])->name, NULL));
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        return tr_fail(error, TR_ERROR_USAGE, "%s takes no value", name);
    return tr_fail_unknown(error, "option", name, names);
}

static const cli_option *option_for(const GPtrArray *all, int code, const char *word)
{
    for (size_t i = 0; i < all->len; i++) {
        const cli_option *option = all->pdata[i];
        /* An abbreviation would stop working once another option starts the same way. */
        if (code == FIRST_LONG + (int)i)
            return strcspn(word + 2, "=") == strlen(option->name) ? option : NULL;
        if (code == option->letter)
            return option;
    }
    return NULL;
}

bool cli_parse(const cli_command *command, int argc, char **argv, GPtrArray *operands, bool *help,
               GError **error)
{
    *help = false;
    cli_option help_option = {.name = "help", .letter = 'h', .flag = help};
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_add(all, &help_option);
    for (const cli_section *section = command->sections; section->options; section++)
        for (const cli_option *option = section->options; option->name; option++)
            g_ptr_array_add(all, (cli_option *)option);

    g_autofree struct option *longs = g_new0(struct option, all->len + 1);
    g_autoptr(GString) letters = g_string_new("-:");
    for (size_t i = 0; i < all->len; i++) {
        const cli_option *option = all->pdata[i];
        longs[i] = (struct option){option->name, option->flag ? no_argument : required_argument,
                                   NULL, FIRST_LONG + (int)i};
        if (option->letter)
            g_string_append(g_string_append_c(letters, option->letter), option->flag ? "" : ":");
        if (option->list && !*option->list)
            *option->list = g_ptr_array_new();
    }

    for (;;) {
        const char *word = argv[MAX(optind, 1)];
        int code = getopt_long(argc, argv, letters->str, longs, NULL);
        if (code == -1)
            break;
        if (code == ':')
            return tr_fail(error, TR_ERROR_USAGE, "%s needs a value", word);
        const cli_option *option = option_for(all, code, word);
        if (code == OPERAND)
            g_ptr_array_add(operands, optarg);
        else if (!(option ? apply(option, argv, error) : fail_unknown(all, word, error)))
            return false;
    }
    while (optind < argc)
        g_ptr_array_add(operands, argv[optind++]);
    return true;
}

void cli_print_help(const cli_command *command)
{
    enum { HELP_COLUMN = 30 };
    printf("usage: treering %s [OPTIONS] %s\n\n%s\n", command->name, command->operands,
           command->summary);
    for (size_t i = 0; command->members && command->members[i]; i++)
        printf("%s  %-*s%s\n", i == 0 ? "\nCommands, each with its own --help:\n" : "",
               HELP_COLUMN - 2, command->members[i]->name, command->members[i]->summary);
    for (const cli_section *section = command->sections; section->options; section++) {
        if (section->title)
            printf("\n%s:\n", section->title);
        for (const cli_option *option = section->options; option->name; option++) {
            int used = option->letter ? printf("  -%c, --%s", option->letter, option->name)
                                      : printf("  --%s", option->name);
            if (option->value)
                used += printf(" %s", option->value);
            bool fits = used + 2 <= HELP_COLUMN;
            printf("%s%*s%s\n", fits ? "" : "\n", fits ? HELP_COLUMN - used : HELP_COLUMN, "",
                   option->help);
        }
    }
    printf("\nExamples:\n%s", command->examples);
}
