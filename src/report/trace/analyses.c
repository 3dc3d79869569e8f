#include "report/trace/analyses.h"

#include "analysis/trace/views.h"
#include "analysis/waits/views.h"
#include "base/number.h"
#include "render/trace/pictures.h"
#include "report/questions.h"
#include "report/trace/exhibits.h"
#include "report/trace/gpu.h"
#include "report/trace/links.h"
#include "report/words.h"

enum { MATRIX_ROWS = 128 };

/* A served page finds the waits among so many events without being asked. */
enum { PROMPT_EVENTS = 4 * 1000 * 1000, EVENT_BYTES = 40 };

typedef struct {
    const tr_trace_index *index;
    const tr_survey *survey;
} subject;

static char *link_worst(const void *index, const tr_table *table, size_t row)
{
    return tr_worst_link(index, table, row);
}

/* A series is named as in "late_sender in MPI_Recv". */
static void use_plain_words(tr_chart *chart)
{
    for (size_t i = 0; i < chart->series->len; i++) {
        tr_chart_series *series = chart->series->pdata[i];
        g_auto(GStrv) parts = g_strsplit(series->name, " in ", 2);
        g_autofree char *state = tr_plain_words(parts[0]);
        g_free(series->name);
        series->name = g_strjoin(": ", state, parts[1], NULL);
    }
}

/* The findings beside it are means over the ranks, and of the whole trace. NULL if the loss is on
 * the same basis. */
static char *basis_of_loss(const tr_excerpt *whole, const tr_excerpt *core)
{
    const char *summed = tr_excerpt_count_ranks(core) > 1 ? "ranks"
                         : core->trace->tracks->len > 1   ? "threads"
                                                          : NULL;
    bool is_cut = core->span.from > whole->span.from || core->span.to < whole->span.to;
    if (!summed)
        return is_cut ? g_strdup("MPI's start and end are left out.") : NULL;
    return g_strdup_printf("Losses are sums over the %s%s.", summed,
                           is_cut ? ", without MPI's start and end" : "");
}

/* It leads to the worst wait or, if the loss is no wait, to the longest call of its path. */
static void add_loss(tr_page *page, const tr_trace_index *index, const tr_excerpt *core,
                     const tr_exhibit *finding, const char *basis)
{
    const tr_table *record = finding->table;
    tr_node path = tr_table_get(record, 0, "path").node;
    g_autofree char *link = tr_worst_link(index, record, 0);
    if (!link && path != TR_NO_NODE)
        link = tr_longest_on_path_link(core, path);
    tr_put_finding(page, "Loss", finding, basis, link);
}

/* It takes about ten replays, so a large trace leaves it to the command. */
static void add_what_if(tr_page *page, const tr_comm_graph *graph)
{
    enum { MAX_STEPS = 500 * 1000, SPEEDUP = 2 };
    g_autoptr(tr_exhibit) what_if =
        graph->steps->len <= MAX_STEPS ? tr_trace_what_if(graph, NULL, SPEEDUP, NULL) : NULL;
    if (what_if)
        tr_put_exhibit(page, "whatIf", what_if, NULL, NULL);
}

/* A host that waits for a busy GPU loses nothing, so beside GPUs only a wait for a rank is told. */
static bool add_waits(tr_page *page, subject s, const tr_excerpt *excerpt, const tr_excerpt *core,
                      bool has_gpus, GError **error)
{
    g_autoptr(tr_comm_graph) graph = tr_comm_graph_new(core, s.survey, error);
    if (!graph)
        return false;
    g_autoptr(tr_exhibit) waits = tr_trace_waits(graph, false, NULL),
                          causes = tr_trace_causes(graph, NULL),
                          finding = tr_trace_finding(graph, waits, causes);
    g_autofree char *basis = basis_of_loss(excerpt, core);
    if (!has_gpus || tr_table_get(finding->table, 0, "state").text)
        add_loss(page, s.index, core, finding, basis);
    if (waits && tr_table_rows(waits->table) > 0) {
        use_plain_words(waits->chart);
        tr_put_exhibit(page, "waits", waits, link_worst, s.index);
    }
    if (causes && tr_table_rows(causes->table) > 0) {
        tr_put_exhibit(page, "causes", causes, link_worst, s.index);
        add_what_if(page, graph);
    }
    if (!waits)
        tr_page_put_name(page, "noWaits", graph->why_no_waits);
    if (s.survey->has_mpi || core->trace->is_message_driven) {
        g_autoptr(tr_exhibit) efficiency = tr_trace_efficiency(graph);
        tr_put_efficiency(page, efficiency);
    }
    return true;
}

static bool add_messages(tr_page *page, const tr_excerpt *excerpt, GError **error)
{
    g_autoptr(tr_exhibit) messages = tr_trace_messages(excerpt, MATRIX_ROWS, error);
    if (!messages || tr_table_rows(messages->table) == 0)
        return messages;
    const tr_matrix *matrix = messages->matrix;
    g_autoptr(tr_sink) svg = tr_sink_new(NULL);
    if (tr_render_matrix(svg, matrix, TR_IMAGE_SVG, NULL))
        tr_page_picture(page, svg->text, "Message matrix");
    tr_json_open(&page->json, "matrix", '{');
    tr_page_put_names(page, "labels", matrix->labels);
    tr_json_put_text(&page->json, "unit", matrix->unit);
    tr_page_put_numbers(page, "values", matrix->values,
                        (size_t)matrix->labels->len * matrix->labels->len);
    tr_json_close(&page->json, '}');
    return true;
}

/* The question may have a window, "from" and "to" in seconds. */
static bool analyse(tr_page *page, void *data, const tr_json *question, GError **error)
{
    const subject *s = data;
    tr_excerpt excerpt = s->index->excerpt;
    excerpt.notes = page->notes;
    if (!tr_excerpt_narrow(&excerpt, tr_json_number_in(question, "from"),
                           tr_json_number_in(question, "to"), error))
        return false;
    tr_excerpt core = tr_excerpt_core(&excerpt, s->survey);
    bool has_streams = tr_trace_has_streams(core.trace);
    g_autoptr(tr_gpu_profile) gpus = has_streams ? tr_gpu_profile_new(&core, error) : NULL;
    if (has_streams && !gpus)
        return false;
    bool has_gpus = gpus && gpus->gpu_count > 0;
    if (has_gpus)
        tr_put_gpus(page, s->index, gpus);
    if (has_gpus && !s->survey->has_mpi)
        return true;
    return add_waits(page, *s, &excerpt, &core, has_gpus, error) &&
           (!core.trace->has_messages || add_messages(page, &excerpt, error));
}

static void put_off(tr_page *page, subject s)
{
    double gigabytes = (double)s.survey->counts.events * EVENT_BYTES / 1e9;
    g_autofree char *link = tr_page_link("view", "waits", NULL);
    g_autofree char *sentence = g_strdup_printf(
        "Finding who waited for whom takes about %s GB of memory for a trace this large, so it is "
        "done when you ask for it.",
        tr_number_short(gigabytes, 2).text);
    tr_page_finding(page, "Waits", link, sentence);
    tr_json_put_text(&page->json, "whyUnanalysed", sentence);
}

bool tr_put_analyses(tr_page *page, const tr_trace_index *index, const tr_survey *survey,
                     GError **error)
{
    subject s = {index, survey};
    if (tr_page_is_served(page))
        tr_page_offer(page, "analyses", analyse, g_memdup2(&s, sizeof s), g_free);
    if (tr_page_is_served(page) && index->excerpt.trace->has_messages &&
        survey->counts.events > PROMPT_EVENTS) {
        put_off(page, s);
        return true;
    }
    tr_json_open(&page->json, "analyses", '{');
    bool ok = analyse(page, &s, NULL, error);
    tr_json_close(&page->json, '}');
    return ok;
}
