/* `treering completion`: scripts for bash and zsh, from the tables that drive --help. */
#include "cli/commands.h"

static const tr_option own_options[] = {TR_OUTPUT_OPTION("write to FILE"), TR_QUIET_OPTION, {0}};

/* Both scripts match "COMMAND WORD" against cases, so a group's members come before the group. */
static void append_case(GString *out, const tr_op *command)
{
    g_string_append_printf(out, "    '%s'%s)\n", command->name,
                           strchr(command->name, ' ') ? "" : "' '*");
}

static char *choices_of(const tr_option *option)
{
    return g_strdelimit(g_strdup(option->value), "|", ' ');
}

static void append_names(GString *out, const tr_op *const *commands)
{
    for (; commands && *commands; commands++)
        g_string_append_printf(out, " %s", tr_op_last_word(*commands));
}

static void append_bash_command(GString *out, const tr_op *command)
{
    g_autoptr(GArray) all = tr_op_options(command);
    append_case(out, command);
    g_string_append(out, "        options='--help");
    for (size_t i = 0; i < all->len; i++)
        g_string_append_printf(out, " --%s", g_array_index(all, tr_option, i).name);
    g_string_append(out, "'\n        members='");
    append_names(out, command->members);
    g_string_append(out, "'\n        case $previous in\n");
    for (size_t i = 0; i < all->len; i++) {
        const tr_option *option = &g_array_index(all, tr_option, i);
        if (!tr_option_is_choice(option))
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

static void append_zsh_option(GString *out, const tr_option *option, bool by_letter)
{
    bool is_flag = option->kind == TR_OPTION_FLAG, is_list = option->kind == TR_OPTION_LIST;
    g_autoptr(GString) spec = g_string_new(is_list ? "*" : "");
    if (by_letter)
        g_string_append_printf(spec, "-%c%s[", option->letter, is_flag ? "" : "+");
    else
        g_string_append_printf(spec, "--%s%s[", option->name, is_flag ? "" : "=");
    append_escaped(spec, option->help, "[]\\");
    g_string_append_c(spec, ']');
    for (int i = 0; !is_flag && i < MAX(option->count, 1); i++) {
        g_autofree char *choices = tr_option_is_choice(option) ? choices_of(option) : NULL;
        append_escaped(g_string_append_c(spec, ':'), option->value, ":\\");
        if (choices)
            g_string_append_printf(spec, ":(%s)", choices);
        else
            g_string_append(spec, option->kind == TR_OPTION_TEXT || is_list ? ":_files" : ": ");
    }
    append_zsh_word(out, spec);
}

static void append_zsh_names(GString *out, const tr_op *const *commands)
{
    g_string_append(out, "        names=(");
    for (; *commands; commands++) {
        g_autoptr(GString) entry = g_string_new(NULL);
        g_string_printf(entry, "%s:%s", tr_op_last_word(*commands), (*commands)->summary);
        append_zsh_word(out, entry);
    }
    g_string_append(out, ")\n");
}

static void append_zsh_command(GString *out, const tr_op *command)
{
    g_autoptr(GArray) all = tr_op_options(command);
    append_case(out, command);
    if (command->members)
        append_zsh_names(out, command->members);
    g_string_append_printf(out, "        skipped=%d specs=(", strchr(command->name, ' ') ? 2 : 1);
    for (size_t i = 0; i < all->len; i++) {
        const tr_option *option = &g_array_index(all, tr_option, i);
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

static bool run(tr_request *r, G_GNUC_UNUSED tr_analysis *a, GError **error)
{
    const char *shell = r->inputs->len == 1 ? r->inputs->pdata[0] : "";
    bool is_bash = strcmp(shell, "bash") == 0;
    if (!is_bash && strcmp(shell, "zsh") != 0)
        return tr_fail(error, TR_ERROR_USAGE, "name one shell: bash or zsh");
    g_autoptr(GPtrArray) commands = tr_list_ops(cli_commands);
    g_auto(tr_output) out = tr_output_open(r);
    (is_bash ? append_bash : append_zsh)(out.sink->text, commands);
    return tr_output_commit(r, &out, error);
}

const tr_op cli_completion = {
    .name = "completion",
    .operands = "bash|zsh",
    .summary = "Print the script that makes a shell complete commands and options.",
    .examples = "  eval \"$(treering completion bash)\"\n"
                "  treering completion zsh -o ~/.zfunc/_treering\n",
    .sections = {{"Output", own_options}},
    .run = run,
};
