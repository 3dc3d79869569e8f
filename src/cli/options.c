#include "cli/options.h"

#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "cli/host.h"

char **cli_arguments;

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

/* A bare 0.05 could mean 5% as well as 0.05%. */
bool cli_parse_percent(const char *option, const char *text, double *share, GError **error)
{
    if (!text)
        return true;
    g_autofree char *plain = g_strdelimit(g_strstrip(g_strdup(text)), ",", '.');
    tr_str digits = tr_str_of(plain);
    bool has_sign = g_str_has_suffix(plain, "%");
    digits.size -= has_sign;
    if (!tr_parse_number(tr_str_trim(digits), share) || *share < 0 ||
        (!has_sign && *share > 0 && *share < 1))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--%s takes a percentage with its sign, such as 5%%, not '%s'", option,
                       text);
    *share /= 100;
    return true;
}

static bool continues_list(cli_greed greed, const char *word)
{
    if (greed == CLI_ONE_WORD || !word || word[0] == '-')
        return false;
    return greed == CLI_ALL_WORDS || !(strchr(word, '/') && g_file_test(word, G_FILE_TEST_EXISTS));
}

/* The words that are left, up to a NULL. */
typedef struct {
    char **next;
    GHashTable *seen; /* the options so far, if one that is not repeatable may come only once */
} words;

static char *take(words *rest)
{
    return *rest->next ? *rest->next++ : NULL;
}

static bool apply(const cli_option *option, char *value, words *rest, GError **error)
{
    double number = 0;
    if (option->flag) {
        *option->flag = true;
    } else if (option->text) {
        *option->text = value;
    } else if (option->list) {
        g_ptr_array_add(*option->list, value);
        while (continues_list(option->greedy, *rest->next))
            g_ptr_array_add(*option->list, take(rest));
    } else if (option->choice) {
        return set_choice(option, value, error);
    } else if (option->integer) {
        if (!parse_number(option, value, &number, error))
            return false;
        *option->integer = (int)CLAMP(number, G_MININT, G_MAXINT);
    } else {
        for (int i = 0; i < MAX(option->count, 1); i++)
            if (!parse_number(option, i == 0 ? value : take(rest), &option->numbers[i], error))
                return false;
    }
    return true;
}

/* `value` is what was attached to the option's own word, or NULL. */
static bool take_option(const cli_option *option, const char *word, char *value, words *rest,
                        GError **error)
{
    if (rest->seen && !option->list && !option->flag &&
        !g_hash_table_add(rest->seen, (void *)option))
        return tr_fail(error, TR_ERROR_USAGE, "--%s can be given only once, as %s", option->name,
                       option->value);
    if (option->flag && value)
        return tr_fail(error, TR_ERROR_USAGE, "--%s takes no value", option->name);
    if (!option->flag && !value)
        value = take(rest);
    if (!option->flag && !value)
        return tr_fail(error, TR_ERROR_USAGE, "%s needs a value", word);
    return apply(option, value, rest, error);
}

static bool fail_unknown(const GPtrArray *all, const char *word, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    for (size_t i = 0; i < all->len; i++)
        g_ptr_array_add(names, g_strconcat("--", ((const cli_option *)all->pdata[i])->name, NULL));
    return tr_fail_unknown(error, "option", name, names);
}

/* No abbreviations: one would stop working once another option starts the same way. */
static bool parse_long(const GPtrArray *all, char *word, words *rest, GError **error)
{
    char *name = word + 2, *end = name + strcspn(name, "=");
    for (size_t i = 0; i < all->len; i++) {
        const cli_option *option = all->pdata[i];
        if (strlen(option->name) == (size_t)(end - name) && g_str_has_prefix(name, option->name))
            return take_option(option, word, *end ? end + 1 : NULL, rest, error);
    }
    return fail_unknown(all, word, error);
}

/* Letters may be joined, and the last may have its value attached: -qj4. */
static bool parse_letters(const GPtrArray *all, char *word, words *rest, GError **error)
{
    for (char *letter = word + 1; *letter; letter++) {
        const cli_option *option = NULL;
        for (size_t i = 0; !option && i < all->len; i++)
            if (((const cli_option *)all->pdata[i])->letter == *letter)
                option = all->pdata[i];
        if (!option)
            return fail_unknown(all, word, error);
        if (!option->flag)
            return take_option(option, word, letter[1] ? letter + 1 : NULL, rest, error);
        *option->flag = true;
    }
    return true;
}

GPtrArray *cli_options_of(const cli_command *command)
{
    GPtrArray *all = g_ptr_array_new();
    for (const cli_section *section = command->sections; section->options; section++)
        for (const cli_option *option = section->options; option->name; option++)
            g_ptr_array_add(all, (cli_option *)option);
    return all;
}

bool cli_parse(const cli_command *command, int argc, char **argv, GPtrArray *operands, bool *help,
               GError **error)
{
    *help = false;
    cli_option help_option = {.name = "help", .letter = 'h', .flag = help};
    g_autoptr(GPtrArray) all = cli_options_of(command);
    g_ptr_array_insert(all, 0, &help_option);
    for (size_t i = 0; i < all->len; i++) {
        const cli_option *option = all->pdata[i];
        if (option->list && !*option->list)
            *option->list = g_ptr_array_new();
    }

    /* In a shell the last one counts. A program that passes a list means all of it. */
    g_autoptr(GHashTable) seen = cli_host ? g_hash_table_new(NULL, NULL) : NULL;
    words rest = {argv + MIN(argc, 1), seen};
    bool has_ended = false;
    for (char *word = NULL; (word = take(&rest));) {
        if (has_ended || word[0] != '-' || !word[1])
            g_ptr_array_add(operands, word);
        else if (strcmp(word, "--") == 0)
            has_ended = true;
        else if (!(word[1] == '-' ? parse_long : parse_letters)(all, word, &rest, error))
            return false;
    }
    return true;
}

static void *target_of(const cli_option *option, size_t *size)
{
    *size = option->flag                   ? sizeof(bool)
            : option->numbers              ? MAX(option->count, 1) * sizeof(double)
            : option->text || option->list ? sizeof(void *)
                                           : sizeof(int);
    void *targets[] = {option->flag, option->numbers, option->text, option->list, option->choice};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (targets[i])
            return targets[i];
    return option->integer;
}

GByteArray *cli_save_defaults(const cli_command *command)
{
    g_autoptr(GPtrArray) all = cli_options_of(command);
    GByteArray *saved = g_byte_array_new();
    for (size_t i = 0, size = 0; i < all->len; i++) {
        const void *target = target_of(all->pdata[i], &size);
        g_byte_array_append(saved, target, (guint)size);
    }
    return saved;
}

void cli_restore_defaults(const cli_command *command, const GByteArray *saved)
{
    g_autoptr(GPtrArray) all = cli_options_of(command);
    for (size_t i = 0, at = 0, size = 0; i < all->len; i++, at += size) {
        const cli_option *option = all->pdata[i];
        void *target = target_of(option, &size);
        if (option->list)
            g_clear_pointer(option->list, g_ptr_array_unref);
        else
            memcpy(target, saved->data + at, size);
    }
}

GPtrArray *cli_list_commands(const cli_command *const *commands)
{
    GPtrArray *all = g_ptr_array_new();
    for (; *commands; commands++) {
        g_ptr_array_add(all, (cli_command *)*commands);
        for (size_t i = 0; (*commands)->members && (*commands)->members[i]; i++)
            g_ptr_array_add(all, (cli_command *)(*commands)->members[i]);
    }
    return all;
}

const char *cli_last_word(const cli_command *command)
{
    const char *space = strchr(command->name, ' ');
    return space ? space + 1 : command->name;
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
