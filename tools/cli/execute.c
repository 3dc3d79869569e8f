#include "cli/execute.h"

#include <unistd.h>

#include "base/context.h"
#include "base/text.h"
#include "cli/help.h"
#include "ops/core/deliver.h"
#include "ops/core/parse.h"
#include "render/text/wrap.h"

static bool is_terminal(int descriptor)
{
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void print_message(const char *lead, const char *text, size_t width)
{
    g_autoptr(GString) message = g_string_new(lead);
    tr_append_wrapped(message, text, 2, width);
    (void)fputs(message->str, stderr);
}

/* In a log, each note is one line. */
static void print_note(const char *line)
{
    print_message("treering: note: ", line, tr_output_width(stderr, 0));
}

int cli_fail(const GError *error)
{
    g_autofree char *line = tr_text_printable(error->message);
    print_message("treering: ", line, isatty(STDERR_FILENO) ? tr_output_width(stderr, 0) : 0);
    return CLI_BAD_INPUT;
}

static void show_bar(void *data, const char *stage, double fraction, const char *detail)
{
    enum { WIDTH = 20 };
    bool *is_shown = data;
    g_autofree char *done = g_strnfill((size_t)(fraction * WIDTH), '#');
    if (stage)
        (void)fprintf(stderr, "\r%s [%-*s] %3d%% %s\033[K", stage, WIDTH, done,
                      (int)(100 * fraction), detail);
    else if (*is_shown)
        (void)fputs("\r\033[K", stderr);
    *is_shown = stage;
}

static bool answer(tr_analysis *analysis, GError **error)
{
    const tr_request *r = analysis->request;
    if (!r->op->run)
        return tr_fail(error, TR_ERROR_USAGE,
                       "`%s` needs a second word; `treering %s --help` lists them", r->op->name,
                       r->op->name);
    g_autoptr(tr_context) context = tr_context_new();
    bool bar_is_shown = false;
    context->print_note = print_note;
    if (!r->output.quiet && tr_is_root_rank(r) && is_terminal(STDERR_FILENO))
        tr_context_on_progress(context, show_bar, &bar_is_shown);
    tr_context_enter(context);
    bool ok = tr_respond(analysis, error);
    tr_context_enter(NULL);
    return ok;
}

int cli_execute(cli_invocation invocation)
{
    g_autoptr(tr_analysis) analysis = tr_analysis_new(tr_request_new(invocation.op));
    tr_request *r = analysis->request;
    r->is_command_line = true;
    r->argv = invocation.argv;
    r->team = invocation.team;
    r->destination = (tr_destination){stdout, is_terminal(STDOUT_FILENO)};

    g_autoptr(GError) error = NULL;
    bool help = false;
    if (tr_parse_words(r, invocation.words, &help, &error)) {
        if (!help && !invocation.only_help)
            answer(analysis, &error);
        else if (tr_is_root_rank(r))
            cli_print_help(r->op);
    }
    if (error && tr_is_root_rank(r))
        cli_fail(error);
    if (analysis->signal)
        return CLI_SIGNALLED + analysis->signal;
    return error ? CLI_BAD_INPUT : analysis->gate_failed ? CLI_GATE_FAILED : analysis->exit_status;
}
