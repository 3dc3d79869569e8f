#include <stdio.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/commands.h"
#include "cli/execute.h"
#include "cli/help.h"
#include "formats/trace/open.h"
#include "measure/count.h"
#include "measure/machine.h"

// clang-format off
const tr_op *const cli_commands[] = { /* a line for each of the topics */
    &cli_examples, &tr_op_info, &tr_op_patterns,
    &cli_profile, &tr_op_hotspots, &tr_op_lines, &tr_op_tree, &tr_op_flat, &tr_op_flame,
    &tr_op_imbalance, &tr_op_trace,
    &cli_run, &tr_op_scaling, &tr_op_model, &tr_op_analyze, &tr_op_stats,
    &cli_compare, &tr_op_diff, &cli_bisect, &tr_op_history, &cli_comment,
    &tr_op_assess, &tr_op_roofline, &tr_op_machine,
    &tr_op_report, &cli_serve, &tr_op_table, &tr_op_export,
    &cli_completion, &cli_manual,
    NULL,
};
// clang-format on

static const cli_topic TOPICS[] = {
    {"Where do I start?", &cli_examples, "examples && treering info treering-examples/logs/lammps"},
    {"Where does the time go?", &cli_profile, "profile -- mpirun -np 4 ./app input.txt"},
    {"Who waits for whom?", &tr_op_imbalance, "trace traces.otf2"},
    {"How does it scale?", &cli_run, "model runs/ --predict ranks=4096"},
    {"Did it get slower, and with which commit?", &cli_compare,
     "compare --ref main --build make -- ./app"},
    {"How well does it use the machine?", &tr_op_assess, "assess -- ./app input.txt"},
    {"How do I browse the results, or take them elsewhere?", &tr_op_report,
     "report runs/ -o report.html"},
    {"How do I set up my shell?", &cli_completion, "completion bash >> ~/.bash_completion"},
    {0},
};

static void print_version(void)
{
    printf("treering %s\n", TR_VERSION);
    printf("charts: svg%s\n", tr_canvas_has_cairo() ? " png pdf" : "");
    printf("topology and pinning: %s\n", tr_machine_has_hwloc() ? "hwloc" : "none");
    printf("sampling: %s\n", TR_HAVE_LIBUNWIND ? "libunwind" : "none");
    printf("names and lines: %s\n", TR_HAVE_LIBDW ? "libdw" : "none");
    printf("instructions: %s\n", TR_HAVE_CAPSTONE ? "capstone" : "none");
    printf("traces: chrome projections hpctoolkit%s%s\n", tr_trace_has_otf2() ? " otf2" : "",
           TR_HAVE_SQLITE ? " nsight" : "");
    printf("index of histories: %s\n", TR_HAVE_SQLITE ? "sqlite" : "none");
    printf("compression: gzip%s\n",
           TR_HAVE_ARCHIVE ? ", and xz, zstd and bzip2 with libarchive" : "");
    printf("comments: %s\n", TR_HAVE_CURL ? "libcurl" : "printed only");
    printf("serve: %s\n", TR_HAVE_MICROHTTPD ? "libmicrohttpd" : "none");
}

/* By the last word of its name. */
static const tr_op *find_command(const tr_op *const *commands, const char *word, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; *commands; commands++) {
        const char *last = tr_op_last_word(*commands);
        if (strcmp(last, word) == 0)
            return *commands;
        g_ptr_array_add(names, (char *)last);
    }
    tr_fail_unknown(error, "command", word, names);
    return NULL;
}

/* `words` start with the command's name. */
static int run_command(char **argv, char **words, bool only_help)
{
    g_autoptr(GError) error = NULL;
    const tr_op *command = find_command(cli_commands, *words++, &error);
    if (command && command->members && *words && **words != '-') {
        bool is_input =
            command->run && (strpbrk(*words, "/.*") || g_file_test(*words, G_FILE_TEST_EXISTS));
        const tr_op *member = find_command(command->members, *words, is_input ? NULL : &error);
        command = member ? member : is_input ? command : NULL;
        words += member != NULL;
    }
    return command ? cli_execute((cli_invocation){command, argv, words, only_help})
                   : cli_fail(error);
}

int main(int argc, char **argv)
{
    const char *first = argc > 1 ? argv[1] : NULL;
    g_autoptr(GError) error = NULL;
#ifdef __GLIBC__
    mallopt(M_TOP_PAD, 32 << 20); /* or each reader's heap grows by a system call for every page */
#endif
    if (!first)
        g_set_error(&error, TR_ERROR, TR_ERROR_USAGE, "no command; `treering --help` lists them");
    else if (strcmp(first, TR_COUNTED_OPTION) == 0)
        return tr_counted_main(argv + 2);
    else if (strcmp(first, "help") == 0 && argc > 2)
        return run_command(argv, argv + 2, true);
    else if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        cli_print_overview(cli_commands, TOPICS);
    else if (strcmp(first, "--version") == 0 || strcmp(first, "version") == 0)
        print_version();
    else if (*first == '-' || strpbrk(first, "/."))
        g_set_error(&error, TR_ERROR, TR_ERROR_USAGE,
                    "a command comes before '%s', as in `treering info INPUT`; `treering --help` "
                    "lists them",
                    first);
    else
        return run_command(argv, argv + 1, false);
    return error ? cli_fail(error) : 0;
}
