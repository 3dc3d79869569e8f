/* `treering serve`: the page of `report`, with the library behind it to answer its questions. */
#include <errno.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/stat.h>

#include "base/ci.h"
#include "base/text.h"
#include "cli/commands.h"
#include "ops/report.h"
#include "report/questions.h"
#include "serve/site.h"

typedef struct {
    tr_report_options report;
    int port;
} options;

static const tr_option server_options[] = {
    {"port", "N", "listen on this port of 127.0.0.1 (default: a free one)", 'p', TR_OWN(port),
     .min = 1, .max = 65535},
    {0},
};

#if TR_HAVE_MICROHTTPD
/* In a Slurm job on another node, the way leads through the node that submitted it. */
static char *tunnel_command(int port)
{
    const char *host = g_get_host_name(), *submitter = tr_variable("SLURM_SUBMIT_HOST");
    GString *line = g_string_new(NULL);
    g_string_printf(line, "ssh -N -L %d:127.0.0.1:%d", port, port);
    const char *const hops[] = {g_strcmp0(submitter, host) != 0 ? submitter : NULL, host};
    for (size_t i = hops[0] ? 0 : 1; i < G_N_ELEMENTS(hops); i++) {
        g_autofree char *login = g_strconcat(g_get_user_name(), "@", hops[i], NULL);
        g_autofree char *word = tr_text_shell_word(login);
        g_string_append_printf(line, " %s%s", i == 0 ? "-J " : "", word);
    }
    return g_string_free(line, false);
}

/* A job's log is usually open to other users, and the address is about to be written into it. */
static bool make_output_private(const tr_request *r, GError **error)
{
    int output = fileno(r->destination.stream);
    struct stat file;
    if (fstat(output, &file) != 0 || !S_ISREG(file.st_mode) ||
        !(file.st_mode & (S_IRGRP | S_IROTH)))
        return true;
    tr_note(r->notes, "the file that gets the address can now be read only by its owner");
    return fchmod(output, file.st_mode & S_IRWXU) == 0 ||
           tr_fail(error, TR_ERROR_OUTPUT,
                   "the address would go into a file that others can read, and that cannot be "
                   "changed: %s",
                   g_strerror(errno));
}

static bool announce(const tr_request *r, int port, const char *root, GError **error)
{
    g_autofree char *tunnel = tunnel_command(port);
    g_autofree char *text =
        g_strdup_printf("Open this address, which is the key to the data:\n"
                        "  http://127.0.0.1:%d%s\n"
                        "If your browser is on another machine, first run this there:\n"
                        "  %s\n"
                        "Ctrl-C stops the server.\n",
                        port, root, tunnel);
    return tr_print(r, text, error);
}

static gboolean quit(void *loop)
{
    g_main_loop_quit(loop);
    return G_SOURCE_CONTINUE;
}

/* Once the handlers are gone, a second Ctrl-C ends the process even if an answer is slow to stop.
 */
static bool serve_until_signal(const tr_request *r, http_server *server, page_site *site,
                               GError **error)
{
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, false);
    guint interrupt = g_unix_signal_add(SIGINT, quit, loop);
    guint terminate = g_unix_signal_add(SIGTERM, quit, loop);
    bool ok = http_start(server, site_handlers(site), error) &&
              announce(r, http_port(server), site->root, error);
    if (ok)
        g_main_loop_run(loop);
    g_source_remove(interrupt);
    g_source_remove(terminate);
    tr_context_cancel(site->context);
    http_stop(server);
    return ok;
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    g_autoptr(http_server) server = http_listen(o->port, error); /* before the slow reading */
    if (!server)
        return false;
    g_autoptr(tr_page) page = tr_page_new(o->report.title, r->notes);
    tr_page_take_questions(page);
    if (!tr_fill_page(a, page, error))
        return false;
    g_autoptr(page_site) site = site_new(page, r->study.threads, error);
    if (!site || !make_output_private(r, error))
        return false;
    tr_tell_notes(r, r->notes);
    return serve_until_signal(r, server, site, error);
}
#else
static bool run(G_GNUC_UNUSED tr_request *r, G_GNUC_UNUSED tr_analysis *a, GError **error)
{
    return tr_fail(error, TR_ERROR_USAGE,
                   "this treering was built without libmicrohttpd, which `serve` needs; `treering "
                   "report` writes the page into a file");
}
#endif

const tr_op cli_serve = {
    .name = "serve",
    .operands = "INPUT...",
    .summary = "Show the page of `report` in a browser, with any filter, forecast and zoom.",
    .examples = "  treering serve profiles/\n"
                "  treering serve traces.otf2 --port 8765\n",
    .sections = {{"Server", server_options}, TR_REPORT_SECTIONS},
    .options_size = sizeof(options),
    .run = run,
};
