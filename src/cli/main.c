#include <stdio.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/commands.h"
#include "formats/trace/open.h"
#include "measure/machine.h"

enum { EXIT_GATE_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_SIGNALLED = 128 };

const cli_command *const cli_commands[] = {
    &cli_info,     &cli_tree,    &cli_table,   &cli_flat,       &cli_imbalance, &cli_diff,
    &cli_stats,    &cli_scaling, &cli_analyze, &cli_model,      &cli_flame,     &cli_export,
    &cli_run,      &cli_compare, &cli_history, &cli_comment,    &cli_machine,   &cli_assess,
    &cli_roofline, &cli_trace,   &cli_report,  &cli_completion, &cli_manual,    NULL,
};

static void print_overview(void)
{
    puts("usage: treering COMMAND [OPTIONS] INPUT...\n\n"
         "Where a parallel program's time goes, and how it scales. An input is a profile or a "
         "folder\n"
         "of them, gzipped or not.\n\nCommands:");
    for (size_t i = 0; cli_commands[i]; i++)
        printf("  %-11s %s\n", cli_commands[i]->name, cli_commands[i]->summary);
    puts("\n`treering COMMAND --help` lists a command's options; `treering --version`, what is "
         "built in.");
}

static void print_version(void)
{
    printf("treering %s\n", TR_VERSION);
    printf("charts: svg%s\n", tr_canvas_has_cairo() ? " png pdf" : "");
    printf("topology and pinning: %s\n", tr_machine_has_hwloc() ? "hwloc" : "none");
    printf("traces: chrome projections hpctoolkit%s%s\n", tr_trace_has_otf2() ? " otf2" : "",
           TR_HAVE_SQLITE ? " nsight" : "");
    printf("index of histories: %s\n", TR_HAVE_SQLITE ? "sqlite" : "none");
    printf("comments: %s\n", TR_HAVE_CURL ? "libcurl" : "printed only");
}

/* By the last word of its name. */
static const cli_command *find_command(const cli_command *const *commands, const char *word,
                                       GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; *commands; commands++) {
        const char *last = cli_last_word(*commands);
        if (strcmp(last, word) == 0)
            return *commands;
        g_ptr_array_add(names, (char *)last);
    }
    tr_fail_unknown(error, "command", word, names);
    return NULL;
}

static bool run_command(int argc, char **argv, bool only_help, GError **error)
{
    const cli_command *command = find_command(cli_commands, argv[0], error);
    if (command && command->members && argc > 1 && argv[1][0] != '-') {
        bool is_input =
            command->run && (strpbrk(argv[1], "/.*") || g_file_test(argv[1], G_FILE_TEST_EXISTS));
        const cli_command *member =
            find_command(command->members, argv[1], is_input ? NULL : error);
        command = member ? member : is_input ? command : NULL;
        argc -= member != NULL;
        argv += member != NULL;
    }
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    bool help = false;
    if (!command || !cli_parse(command, argc, argv, operands, &help, error))
        return false;
    if (help || only_help) {
        cli_print_help(command);
        return true;
    }
    if (!command->run)
        return tr_fail(error, TR_ERROR_USAGE,
                       "`%s` needs a second word; `treering %s --help` lists them", command->name,
                       command->name);
    return cli_execute(command, operands, error);
}

int main(int argc, char **argv)
{
    const char *first = argc > 1 ? argv[1] : NULL;
    g_autoptr(GError) error = NULL;
    cli_arguments = argv;
#ifdef __GLIBC__
    mallopt(M_TOP_PAD, 32 << 20); /* or each reader's heap grows by a system call for every page */
#endif
    if (!first)
        g_set_error(&error, TR_ERROR, TR_ERROR_USAGE, "no command; `treering --help` lists them");
    else if (strcmp(first, "help") == 0 && argc > 2)
        run_command(argc - 2, argv + 2, true, &error);
    else if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        print_overview();
    else if (strcmp(first, "--version") == 0 || strcmp(first, "version") == 0)
        print_version();
    else if (*first == '-' || strpbrk(first, "/."))
        g_set_error(&error, TR_ERROR, TR_ERROR_USAGE,
                    "a command comes before '%s', as in `treering info INPUT`; `treering --help` "
                    "lists them",
                    first);
    else
        run_command(argc - 1, argv + 1, false, &error);
    if (error)
        cli_print_error(error);
    if (cli_output.signal)
        return EXIT_SIGNALLED + cli_output.signal;
    return error ? EXIT_BAD_INPUT : cli_output.gate_failed ? EXIT_GATE_FAILED : 0;
}
