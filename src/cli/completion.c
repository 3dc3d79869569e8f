/* `treering completion`: scripts for bash and zsh, from the tables that drive --help. */
#include "cli/commands.h"

static const cli_option options[] = {CLI_OUTPUT_OPTION("write to FILE"), CLI_QUIET_OPTION, {0}};

/* Both scripts match "COMMAND WORD" against cases, so a group's members come before the group. */
static void append_case(GString *out, const cli_command *command)
{
    g_string_append_printf(out, "    '%s'%s)\n", command->name,
                           strchr(command->name, ' ') ? "" : "' '*");
}

static char *choices_of(const cli_option *option)
{
    return g_strdelimit(g_strdup(option->value), "|", ' ');
}

static void append_names(GString *out, const cli_command *const *commands)
{
    for (; commands && *commands; commands++)
        g_string_append_printf(out, " %s", cli_last_word(*commands));
}

static void append_bash_command(GString *out, const cli_command *command)
{
    g_autoptr(GPtrArray) all = cli_options_of(command);
    append_case(out, command);
    g_string_append(out, "        options='--help");
    for (size_t i = 0; i < all->len; i++)
        g_string_append_printf(out, " --%s", ((const cli_option *)all->pdata[i])->name);
    g_string_append(out, "'\n        members='");
    append_names(out, command->members);
    g_string_append(out, "'\n        case $previous in\n");
    for (size_t i = 0; i < all->len; i++) {
        const cli_option *option = all->pdata[i];
        if (!option->choice)
            continue;
        g_autofree char *choices = choices_of(option);
        g_string_append(out, "        ");
        if (option->letter)
            g_string_append_printf(out, "-%c | ", option->letter);
        g_string_append_printf(out, "--%s) words='%s' ;;\n", option->name, choices);
    }
    g_string_append(out, "        esac ;;\n");
}

static void append_bash(GString *out, const GPtrArray *commands)
{
    g_string_append(out,
                    "_treering() {\n"
                    "    local current=$2 previous=$3 options= members= words=\n"
                    "    [[ ${COMP_WORDS[COMP_CWORD]} == = ]] && current= "
                    "previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
                    "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                    "    case \"${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD > 2 ? 2 : 0]}\" in\n");
    for (size_t i = commands->len; i-- > 0;)
        append_bash_command(out, commands->pdata[i]);
    g_string_append(out,
                    "    esac\n    if ((COMP_CWORD == 1)); then\n        words='--help --version");
    append_names(out, cli_commands);
    g_string_append(out, "'\n"
                         "    elif [[ $current == -* ]]; then\n"
                         "        words=$options\n"
                         "    elif ((COMP_CWORD == 2)); then\n"
                         "        words=$members\n"
                         "    fi\n"
                         "    COMPREPLY=($(compgen -W \"$words\" -- \"$current\"))\n"
                         "}\n"
                         "complete -o default -F _treering treering\n");
}

static void append_escaped(GString *out, const char *text, const char *special)
{
    for (; *text; text++)
        g_string_append_c(strchr(special, *text) ? g_string_append_c(out, '\\') : out, *text);
}

static void append_zsh_word(GString *out, const GString *word)
{
    g_autofree char *quoted = g_shell_quote(word->str);
    g_string_append_printf(out, "\n            %s", quoted);
}

static void append_zsh_option(GString *out, const cli_option *option, bool by_letter)
{
    g_autoptr(GString) spec = g_string_new(option->list ? "*" : "");
    if (by_letter)
        g_string_append_printf(spec, "-%c%s[", option->letter, option->flag ? "" : "+");
    else
        g_string_append_printf(spec, "--%s%s[", option->name, option->flag ? "" : "=");
    append_escaped(spec, option->help, "[]\\");
    g_string_append_c(spec, ']');
    for (int i = 0; !option->flag && i < MAX(option->count, 1); i++) {
        g_autofree char *choices = option->choice ? choices_of(option) : NULL;
        append_escaped(g_string_append_c(spec, ':'), option->value, ":\\");
        if (choices)
            g_string_append_printf(spec, ":(%s)", choices);
        else
            g_string_append(spec, option->text || option->list ? ":_files" : ": ");
    }
    append_zsh_word(out, spec);
}

static void append_zsh_names(GString *out, const cli_command *const *commands)
{
    g_string_append(out, "        names=(");
    for (; *commands; commands++) {
        g_autoptr(GString) entry = g_string_new(NULL);
        g_string_printf(entry, "%s:%s", cli_last_word(*commands), (*commands)->summary);
        append_zsh_word(out, entry);
    }
    g_string_append(out, ")\n");
}

static void append_zsh_command(GString *out, const cli_command *command)
{
    g_autoptr(GPtrArray) all = cli_options_of(command);
    append_case(out, command);
    if (command->members)
        append_zsh_names(out, command->members);
    g_string_append_printf(out, "        skipped=%d specs=(", strchr(command->name, ' ') ? 2 : 1);
    for (size_t i = 0; i < all->len; i++) {
        const cli_option *option = all->pdata[i];
        append_zsh_option(out, option, false);
        if (option->letter)
            append_zsh_option(out, option, true);
    }
    g_string_append(out, ") ;;\n");
}

static void append_zsh(GString *out, const GPtrArray *commands)
{
    g_string_append(out, "#compdef treering\n"
                         "_treering() {\n"
                         "    local -a names specs\n"
                         "    local skipped=1\n"
                         "    if ((CURRENT == 2)); then\n");
    append_zsh_names(out, cli_commands);
    g_string_append(out, "        _describe command names\n"
                         "        return\n"
                         "    fi\n"
                         "    case \"$words[2] $words[CURRENT > 3 ? 3 : 1]\" in\n");
    for (size_t i = commands->len; i-- > 0;)
        append_zsh_command(out, commands->pdata[i]);
    g_string_append(out, "    esac\n"
                         "    ((CURRENT == 3 && $#names)) && _describe command names && return\n"
                         "    shift $skipped words\n"
                         "    ((CURRENT -= skipped))\n"
                         "    _arguments -S $specs '--help[list the options]' '*:input:_files'\n"
                         "}\n"
                         "if [[ $funcstack[1] == _treering ]]; then _treering \"$@\"; "
                         "else compdef _treering treering; fi\n");
}

static bool run(GPtrArray *operands, G_GNUC_UNUSED tr_notes *notes, GError **error)
{
    const char *shell = operands->len == 1 ? operands->pdata[0] : "";
    bool is_bash = strcmp(shell, "bash") == 0;
    if (!is_bash && strcmp(shell, "zsh") != 0)
        return tr_fail(error, TR_ERROR_USAGE, "name one shell: bash or zsh");
    g_autoptr(GPtrArray) commands = cli_list_commands(cli_commands);
    cli_page page = cli_page_open();
    (is_bash ? append_bash : append_zsh)(page.sink->text, commands);
    return cli_page_close(page, error);
}

const cli_command cli_completion = {
    .name = "completion",
    .operands = "bash|zsh",
    .summary = "Print the script that makes a shell complete commands and options.",
    .examples = "  eval \"$(treering completion bash)\"\n"
                "  treering completion zsh -o ~/.zfunc/_treering\n",
    .sections = {{"Output", options}},
    .run = run,
};
