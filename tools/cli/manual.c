/* `treering manual`: a man page for each command, from the tables that drive --help. */
#include "base/files.h"
#include "cli/commands.h"

typedef struct {
    const char *folder;
} options;

static const tr_option own_options[] = {
    {"output", "DIR", "write the pages here (default: man1)", 'o', TR_OWN(folder)},
    TR_QUIET_OPTION,
    {0},
};

/* Left as they are, a hyphen and the quotes would be set as signs that no shell accepts. */
static void append_roff(GString *out, const char *text)
{
    for (; text && *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        if (c == '.' && out->str[out->len - 1] == '\n')
            g_string_append(out, "\\&");
        if (c == '-')
            g_string_append(out, "\\-");
        else if (c > 127 || strchr("\\'`^~", (int)c))
            g_string_append_printf(out, "\\[u%04X]", c);
        else
            g_string_append_c(out, (char)c);
    }
}

/* `format` is roff with a %s for each of the texts, which are plain. */
static void append(GString *out, const char *format, const char *first, const char *second)
{
    g_auto(GStrv) parts = g_strsplit(format, "%s", 3);
    for (size_t i = 0; parts[i]; i++) {
        g_string_append(out, parts[i]);
        if (parts[i + 1])
            append_roff(out, i == 0 ? first : second);
    }
}

static char *page_name(const tr_op *command)
{
    return g_strdelimit(g_strconcat("treering ", command->name, NULL), " ", '-');
}

static void append_commands(GString *out, const tr_op *const *commands)
{
    g_string_append(out, ".SH COMMANDS\n");
    for (; *commands; commands++) {
        g_autofree char *name = page_name(*commands);
        append(out, ".TP\n\\fB%s\\fR(1)\n%s\n", name, (*commands)->summary);
    }
}

static void append_head(GString *out, const char *name, const char *summary)
{
    g_autofree char *title = g_ascii_strup(name, -1);
    append(out, ".TH %s 1 \"\" \"treering %s\"\n.nh\n.ad l\n", title, TR_VERSION);
    append(out, ".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n", name, summary);
}

static void append_overview(GString *out)
{
    append_head(out, "treering", "where a parallel program's time goes, and how it scales");
    g_string_append(out, "\\fBtreering\\fR COMMAND [OPTIONS] INPUT...\n"
                         ".SH DESCRIPTION\n"
                         "An input is a file or a folder, gzipped or not, and is recognised by its "
                         "content.\nResults go to standard output or to the file after "
                         "\\fB\\-o\\fR; notes and errors go to standard error.\n");
    append_commands(out, cli_commands);
    g_string_append(out, ".SH EXIT STATUS\n.TP\n0\nSuccess.\n.TP\n1\nA gate failed.\n"
                         ".TP\n2\nBad usage or input.\n");
}

static void append_command(GString *out, const tr_op *command, const char *name)
{
    append_head(out, name, command->summary);
    append(out, "\\fBtreering %s\\fR [OPTIONS] %s\n", command->name, command->operands);
    if (command->members)
        append_commands(out, command->members);
    for (const tr_section *section = command->sections; section->options; section++) {
        g_string_append(out, section == command->sections ? ".SH OPTIONS\n" : "");
        if (section->title)
            append(out, ".SS %s\n", section->title, NULL);
        for (const tr_option *option = section->options; option->name; option++) {
            g_string_append(out, ".TP\n");
            if (option->letter)
                g_string_append_printf(out, "\\fB\\-%c\\fR, ", option->letter);
            append(out, option->value ? "\\fB\\-\\-%s\\fR \\fI%s\\fR\n" : "\\fB\\-\\-%s\\fR\n",
                   option->name, option->value);
            append(out, "%s\n", option->help, NULL);
        }
    }
    append(out, ".SH EXAMPLES\n.nf\n%s.fi\n.SH SEE ALSO\n\\fBtreering\\fR(1)\n", command->examples,
           NULL);
}

static bool run(tr_request *r, G_GNUC_UNUSED tr_analysis *a, GError **error)
{
    const options *o = r->options;
    const char *target = o->folder ? o->folder : "man1";
    if (r->inputs->len > 0)
        return tr_fail(error, TR_ERROR_USAGE, "`manual` takes no input; name a folder with -o");
    if (!tr_make_folder(target, error))
        return false;
    g_autoptr(GPtrArray) commands = tr_list_ops(cli_commands);
    g_ptr_array_add(commands, NULL);
    for (size_t i = 0; i < commands->len; i++) {
        const tr_op *command = commands->pdata[i];
        g_autofree char *name = command ? page_name(command) : g_strdup("treering");
        g_autofree char *path = g_strdup_printf("%s/%s.1", target, name);
        g_autoptr(tr_sink) sink = tr_sink_new(NULL);
        if (command)
            append_command(sink->text, command, name);
        else
            append_overview(sink->text);
        if (!tr_sink_commit(sink, path, error))
            return false;
    }
    return true;
}

const tr_op cli_manual = {
    .name = "manual",
    .operands = "",
    .summary = "Write a man page for each command.",
    .examples = "  treering manual -o ~/.local/share/man/man1\n",
    .sections = {{"Output", own_options}},
    .options_size = sizeof(options),
    .run = run,
};
