#include "cli/help.h"

#include <stdio.h>

#include "render/text/wrap.h"

enum { COMMAND_COLUMN = 14, MEMBER_COLUMN = 23, OPTION_COLUMN = 28 };

typedef struct {
    GString *text;
    size_t width;
} page;

static page start_page(void)
{
    return (page){g_string_new(NULL), tr_output_width(stdout, TR_USUAL_WIDTH)};
}

static void print_page(page p)
{
    (void)fputs(p.text->str, stdout);
    g_string_free(p.text, true);
}

static void add_paragraph(page p, const char *text)
{
    tr_append_wrapped(g_string_append_c(p.text, '\n'), text, 0, p.width);
}

static void add_entry(page p, const char *term, size_t column, const char *meaning)
{
    column = p.width == 0 ? column : MIN(column, p.width * 2 / 5);
    size_t used = 2 + strlen(term);
    bool fits = used + 2 <= column;
    g_string_append_printf(p.text, "  %s%s%*s", term, fits ? "" : "\n",
                           (int)(fits ? column - used : column), "");
    tr_append_wrapped(p.text, meaning, column, p.width);
}

static void add_option(page p, const tr_option *option)
{
    g_autoptr(GString) term = g_string_new(NULL);
    if (option->letter)
        g_string_printf(term, "-%c, ", option->letter);
    g_string_append_printf(term, "--%s", option->name);
    if (option->value)
        g_string_append_printf(term, " %s", option->value);
    add_entry(p, term->str, OPTION_COLUMN, option->help);
}

void cli_print_help(const tr_op *command)
{
    page p = start_page();
    g_autofree char *usage =
        g_strdup_printf("usage: treering %s [OPTIONS] %s", command->name, command->operands);
    tr_append_wrapped(p.text, g_strchomp(usage), strlen("usage: "), p.width);
    add_paragraph(p, command->summary);

    g_string_append(p.text, "\nExamples:\n");
    g_auto(GStrv) examples = g_strsplit(command->examples, "\n", -1);
    for (char **example = examples; *example && **example; example++)
        tr_append_command(p.text, *example, p.width);

    if (command->members)
        add_paragraph(p, "Commands, each with its own --help:");
    for (size_t i = 0; command->members && command->members[i]; i++)
        add_entry(p, command->members[i]->name, MEMBER_COLUMN, command->members[i]->summary);
    for (const tr_section *section = command->sections; section->options; section++) {
        if (section->title)
            g_string_append_printf(p.text, "\n%s:\n", section->title);
        for (const tr_option *option = section->options; option->name; option++)
            add_option(p, option);
    }
    print_page(p);
}

void cli_print_overview(const tr_op *const *commands, const cli_topic *topics)
{
    page p = start_page();
    g_string_append(p.text, "usage: treering COMMAND [OPTIONS] INPUT...\n");
    add_paragraph(p,
                  "Find where a parallel program's time goes, how it will scale, and which commit "
                  "changed that. An input is a profile, a trace, a log or a table of times, or "
                  "a folder of them.");
    for (const cli_topic *topic = topics; topic->question; topic++) {
        add_paragraph(p, topic->question);
        for (; *commands && *commands != topic[1].first; commands++)
            add_entry(p, (*commands)->name, COMMAND_COLUMN, (*commands)->summary);
        g_autofree char *example = g_strconcat("  $ treering ", topic->example, NULL);
        tr_append_command(p.text, example, p.width);
    }
    add_paragraph(p, "`treering COMMAND --help` has a command's options and more examples, and "
                     "`treering --version` says what is built in.");
    print_page(p);
}
