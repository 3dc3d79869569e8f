#include "ops/core/request.h"

#include <math.h>

#include "base/context.h"

static void set_usual(tr_request *request, const tr_option *option)
{
    void *target = tr_option_target(request, option);
    if (option->kind == TR_OPTION_LIST && !*(GPtrArray **)target)
        *(GPtrArray **)target = g_ptr_array_new();
    if (option->kind == TR_OPTION_INTEGER)
        *(int *)target = (int)option->usual;
    for (int i = 0; option->kind == TR_OPTION_NUMBER && i < MAX(option->count, 1); i++)
        ((double *)target)[i] = option->usual;
}

tr_request *tr_request_new(const tr_op *op)
{
    tr_request *request = g_new(tr_request, 1);
    *request = (tr_request){
        .op = op,
        .inputs = g_ptr_array_new(),
        .options_ended = G_MAXUINT,
        .held = g_array_new(false, false, sizeof(tr_held_study)),
        .options = g_malloc0(op->options_size),
        .output = {.format = TR_NOT_GIVEN, .top = TR_NOT_GIVEN, .y_limits = {NAN, NAN}},
        .known = tr_op_options(op),
        .notes = tr_notes_new(),
        .strings = g_string_chunk_new(256),
    };
    for (size_t i = 0; i < request->known->len; i++)
        set_usual(request, &g_array_index(request->known, tr_option, i));
    return request;
}

void tr_request_free(tr_request *request)
{
    for (size_t i = 0; i < request->known->len; i++) {
        const tr_option *option = &g_array_index(request->known, tr_option, i);
        if (option->kind == TR_OPTION_LIST)
            g_clear_pointer((GPtrArray **)tr_option_target(request, option), g_ptr_array_unref);
    }
    g_clear_pointer(&request->study.only_metrics, g_ptr_array_unref);
    g_ptr_array_unref(request->inputs);
    g_array_unref(request->held);
    g_free(request->options);
    g_array_unref(request->known);
    g_ptr_array_unref(request->notes);
    g_string_chunk_free(request->strings);
    g_free(request);
}

const char *tr_request_keep(tr_request *request, const char *text)
{
    return text ? g_string_chunk_insert(request->strings, text) : NULL;
}

const tr_held_study *tr_held_study_of(const tr_request *request, const char *input)
{
    for (size_t i = 0; i < request->held->len; i++)
        if (g_array_index(request->held, tr_held_study, i).word == input)
            return &g_array_index(request->held, tr_held_study, i);
    return NULL;
}

void *tr_option_target(const tr_request *request, const tr_option *option)
{
    const void *homes[] = {[TR_IN_OP] = request->options,
                           [TR_IN_STUDY] = &request->study,
                           [TR_IN_OUTPUT] = &request->output};
    return (char *)homes[option->home] + option->offset;
}

bool tr_option_is_given(const tr_request *request, const tr_option *option)
{
    const void *target = tr_option_target(request, option);
    switch (option->kind) {
    case TR_OPTION_FLAG:
        return *(const bool *)target;
    case TR_OPTION_TEXT:
        return *(const char *const *)target;
    case TR_OPTION_LIST:
        return (*(GPtrArray *const *)target)->len > 0;
    case TR_OPTION_INTEGER:
        return *(const int *)target != (int)option->usual;
    default:
        return !isnan(*(const double *)target) && *(const double *)target != option->usual;
    }
}

const tr_option *tr_find_option(const tr_request *request, const char *name)
{
    for (size_t i = 0; i < request->known->len; i++)
        if (strcmp(g_array_index(request->known, tr_option, i).name, name) == 0)
            return &g_array_index(request->known, tr_option, i);
    return NULL;
}

const char *tr_first_given(const tr_request *request, const tr_option *table)
{
    for (const tr_option *option = table; option->name; option++)
        if (tr_option_is_given(request, tr_find_option(request, option->name)))
            return option->name;
    return NULL;
}

void tr_tell_notes(const tr_request *request, tr_notes *notes)
{
    for (size_t i = 0; !request->output.quiet && i < notes->len; i++)
        tr_tell(notes->pdata[i]);
    g_ptr_array_set_size(notes, 0);
}
