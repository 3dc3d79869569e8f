/* A task parses its words into a request, as the command line does, and delivers into memory. */
#include <treering/task.h>

#include <stdlib.h>

#include "api/api.h"
#include "ops/core/deliver.h"
#include "ops/core/parse.h"
#include "ops/inputs/regions.h"
#include "ops/ops.h"

struct tr_task {
    GPtrArray *words; /* "treering", the command, and what was added */
    GArray *studies;  /* of tr_held_study, whose flags it owns */
    tr_context *context;
    bool has_run;

    tr_analysis *analysis; /* borrows the words */
    tr_result *result;
    char *output; /* from malloc */
};

enum { COMMAND_WORD = 1 };

static void clear_held(void *data)
{
    tr_held_study *held = data;
    g_free((bool *)held->runs);
    g_free((bool *)held->nodes);
}

tr_task *tr_task_new(const char *command)
{
    tr_task *task = g_new(tr_task, 1);
    *task = (tr_task){.words = g_ptr_array_new_with_free_func(g_free),
                      .studies = g_array_new(false, false, sizeof(tr_held_study)),
                      .context = tr_context_new()};
    g_array_set_clear_func(task->studies, clear_held);
    tr_task_add_word(task, "treering");
    tr_task_add_word(task, command);
    return task;
}

void tr_task_free(tr_task *task)
{
    if (!task)
        return;
    tr_analysis_free(task->analysis);
    tr_result_free(task->result);
    free(task->output);
    tr_context_free(task->context);
    g_array_unref(task->studies);
    g_ptr_array_unref(task->words);
    g_free(task);
}

void tr_task_add_word(tr_task *task, const char *word)
{
    g_ptr_array_add(task->words, g_strdup(word));
}

void tr_task_add_study(tr_task *task, const tr_study *study, const bool *runs, const bool *nodes)
{
    tr_task_add_word(task, "(study)");
    tr_held_study held = {.word = task->words->pdata[task->words->len - 1],
                          .study = study,
                          .runs = g_memdup2(runs, study->runs->len),
                          .nodes = g_memdup2(nodes, study->tree->count)};
    g_array_append_val(task->studies, held);
}

static bool parse(tr_task *task, GError **error)
{
    const tr_op *op = tr_find_op(task->words->pdata[COMMAND_WORD], error);
    if (!op)
        return false;
    task->analysis = tr_analysis_new(tr_request_new(op));
    tr_request *r = task->analysis->request;
    g_array_append_vals(r->held, task->studies->data, task->studies->len);
    r->argv = tr_keep(task->analysis, g_new0(char *, task->words->len + 1), g_free);
    memcpy(r->argv, task->words->pdata, task->words->len * sizeof *r->argv);
    bool help = false;
    if (!tr_parse_words(r, r->argv + COMMAND_WORD + 1, &help, error))
        return false;
    if (help)
        return tr_fail(error, TR_ERROR_USAGE, "--help is for the command line");
    return r->held->len == 0 || tr_op_has_section(op, tr_region_section) ||
           tr_fail(error, TR_ERROR_USAGE, "`%s` takes files, and no study", op->name);
}

static void answer(tr_task *task, GError **error)
{
    tr_request *r = task->analysis->request;
    size_t size = 0;
    FILE *output = open_memstream(&task->output, &size);
    if (!output)
        g_error("out of memory");
    r->destination = (tr_destination){output, .take = api_take_table(&task->result)};
    r->serves_all_forms = true;
    tr_respond(task->analysis, error);
    (void)fclose(g_steal_pointer(&r->destination.stream));
}

static void prepare(tr_task *task, tr_form form, GError **error)
{
    tr_request *r = task->analysis->request;
    if (api_choose_form(r, form, error) && tr_analysis_run(task->analysis, error))
        tr_tell_notes(r, r->notes);
}

/* A NULL `form` delivers. */
static tr_status run(tr_task *task, const tr_form *form, tr_error *err)
{
    if (task->has_run) {
        g_autoptr(GError) error = g_error_new(TR_ERROR, TR_ERROR_USAGE, "a task runs only once");
        return api_report(error, err);
    }
    task->has_run = true;
    api_call call = api_begin(task->context);
    bool is_parsed = !call.error && parse(task, &call.error);
    if (is_parsed && form)
        prepare(task, *form, &call.error);
    else if (is_parsed)
        answer(task, &call.error);
    tr_status status = api_end(&call, err);
    if (status == TR_OK)
        return task->analysis->gate_failed ? TR_GATE_FAILED : TR_OK;
    g_clear_pointer(&task->analysis, tr_analysis_free);
    g_clear_pointer(&task->result, tr_result_free);
    return status;
}

tr_status tr_task_run(tr_task *task, tr_error *err)
{
    return run(task, NULL, err);
}

tr_status tr_task_prepare(tr_task *task, tr_form form, tr_error *err)
{
    return run(task, &form, err);
}

tr_context *tr_task_context(tr_task *task)
{
    return task->context;
}

void tr_task_cancel(tr_task *task)
{
    tr_context_cancel(task->context);
}

const tr_analysis *tr_task_analysis(const tr_task *task)
{
    return task->analysis;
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
    return tr_context_note(task->context, index);
}

tr_study *tr_task_take_study(tr_task *task)
{
    return task->analysis ? tr_take_study(task->analysis) : NULL;
}
