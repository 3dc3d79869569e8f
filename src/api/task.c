/* Runs the command line's own commands, so that both give the same results and messages. Their
 * options live in static variables, which is why tasks take turns. */
#include <treering/task.h>

#include <stdlib.h>

#include "api/api.h"
#include "base/cancel.h"
#include "cli/commands.h"

struct tr_task {
    GPtrArray *words; /* "treering", the command, and what was added */
    GArray *studies;  /* of cli_held_study */
    int cancelled;    /* atomic */
    bool has_run;

    tr_result *result;
    char *output; /* from malloc */
    tr_notes *notes;
    tr_study *study;
};

enum { COMMAND_WORD = 1 };

static GMutex turn;

static void clear_held(void *data)
{
    cli_held_study *held = data;
    g_free(held->runs);
    g_free(held->nodes);
}

tr_task *tr_task_new(const char *command)
{
    tr_task *task = g_new(tr_task, 1);
    *task = (tr_task){.words = g_ptr_array_new_with_free_func(g_free),
                      .studies = g_array_new(false, false, sizeof(cli_held_study)),
                      .notes = tr_notes_new()};
    g_array_set_clear_func(task->studies, clear_held);
    tr_task_add_word(task, "treering");
    tr_task_add_word(task, command);
    return task;
}

void tr_task_free(tr_task *task)
{
    if (!task)
        return;
    g_ptr_array_unref(task->words);
    g_array_unref(task->studies);
    g_clear_pointer(&task->result, api_result_free);
    free(task->output);
    g_ptr_array_unref(task->notes);
    tr_study_free(task->study);
    g_free(task);
}

void tr_task_add_word(tr_task *task, const char *word)
{
    g_ptr_array_add(task->words, g_strdup(word));
}

void tr_task_add_study(tr_task *task, const tr_study *study, const bool *runs, const bool *nodes)
{
    tr_task_add_word(task, "(study)");
    cli_held_study held = {.word = task->words->pdata[task->words->len - 1],
                           .study = study,
                           .runs = g_memdup2(runs, study->runs->len),
                           .nodes = g_memdup2(nodes, study->tree->count)};
    g_array_append_val(task->studies, held);
}

static void take_table(const tr_table *table)
{
    tr_task *task = cli_host->data;
    if (!task->result)
        task->result = api_result_new(table);
}

static bool loads_profiles(const cli_command *command)
{
    const cli_section *section = command->sections;
    while (section->options && section->options != cli_region_options)
        section++;
    return section->options;
}

static bool parse_and_run(const cli_command *command, int argc, char **argv, GError **error)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    bool help = false;
    if (!cli_parse(command, argc, argv, operands, &help, error))
        return false;
    if (help)
        return tr_fail(error, TR_ERROR_USAGE, "--help is for the command line");
    if (cli_host->studies->len > 0 && !loads_profiles(command))
        return tr_fail(error, TR_ERROR_USAGE, "`%s` takes files, and no study", command->name);
    return cli_execute(command, operands, error);
}

/* Leaves every static variable as it found it. */
static tr_status run_in_turn(tr_task *task, const cli_command *command, FILE *output, tr_error *err)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&turn);
    g_autoptr(GByteArray) defaults = cli_save_defaults(command);
    cli_output_request usual_output = cli_output;
    g_autofree char **argv = g_new0(char *, task->words->len + 1);
    memcpy(argv, task->words->pdata, task->words->len * sizeof *argv);
    cli_embedding host = {task->studies, output, task->notes, take_table, task};
    cli_arguments = argv;
    cli_host = &host;
    tr_watch_cancel_flag(&task->cancelled);

    g_autoptr(GError) error = NULL;
    bool ok = !tr_is_cancelled() && parse_and_run(command, (int)task->words->len - COMMAND_WORD,
                                                  argv + COMMAND_WORD, &error);
    bool gate_failed = cli_output.gate_failed;
    task->study = api_take_study();

    tr_watch_cancel_flag(NULL);
    cli_host = NULL;
    cli_arguments = NULL;
    cli_restore_defaults(command, defaults);
    g_clear_pointer(&cli.only_metrics, g_ptr_array_unref);
    cli = (cli_request){0};
    cli_output = usual_output;

    if (!g_atomic_int_get(&task->cancelled))
        return !ok ? api_report(error, err) : gate_failed ? TR_GATE_FAILED : TR_OK;
    g_clear_pointer(&task->study, tr_study_free); /* under --skip-bad it may lack runs */
    g_clear_pointer(&task->result, api_result_free);
    if (err)
        g_strlcpy(err->message, "cancelled", sizeof err->message);
    return TR_CANCELLED;
}

tr_status tr_task_run(tr_task *task, tr_error *err)
{
    g_autoptr(GError) error = NULL;
    const cli_command *command = api_find_command(task->words->pdata[COMMAND_WORD], &error);
    if (command && task->has_run)
        g_set_error(&error, TR_ERROR, TR_ERROR_USAGE, "a task runs only once");
    if (!command || error)
        return api_report(error, err);
    task->has_run = true;

    size_t size = 0;
    FILE *output = open_memstream(&task->output, &size);
    if (!output)
        g_error("out of memory");
    tr_status status = run_in_turn(task, command, output, err);
    (void)fclose(output);
    return status;
}

void tr_task_cancel(tr_task *task)
{
    g_atomic_int_set(&task->cancelled, true);
}

const tr_result *tr_task_result(const tr_task *task)
{
    return task->result;
}

const char *tr_task_output(const tr_task *task)
{
    return task->output ? task->output : "";
}

const char *tr_task_note(const tr_task *task, size_t index)
{
    return index < task->notes->len ? task->notes->pdata[index] : NULL;
}

tr_study *tr_task_take_study(tr_task *task)
{
    return g_steal_pointer(&task->study);
}
