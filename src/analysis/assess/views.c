/* An assessment as tables and as JSON. */
#include "analysis/assess/verdict.h"

tr_table *tr_assessment_table(const tr_assessment *a)
{
    static const tr_heading HEADINGS[] = {{"topic", TR_CELL_TEXT},
                                          {"score", TR_CELL_SHARE},
                                          {"rating", TR_CELL_TEXT},
                                          {"finding", TR_CELL_TEXT},
                                          {"advice", TR_CELL_TEXT, .detail = true},
                                          {"command", TR_CELL_TEXT, .detail = true},
                                          {"warnings", TR_CELL_TEXTS, .detail = true}};
    tr_table *table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    for (tr_topic t = 0; t < TR_TOPICS; t++) {
        const tr_verdict *v = &a->of[t];
        tr_table_text(table, TR_TOPIC_TITLES[t]);
        tr_table_number(table, v->score);
        tr_table_text(table, v->rating == TR_UNRATED ? "not rated" : TR_RATING_WORDS[v->rating]);
        const char *texts[] = {v->finding, v->advice, v->command};
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
            tr_table_text(table, texts[i] ? tr_table_keep(table, texts[i]) : NULL);
        g_autoptr(GString) warnings = g_string_new(NULL);
        for (size_t i = 0; i < v->warnings->len; i++)
            g_string_append_printf(warnings, "%s" TR_ITEM_END, (char *)v->warnings->pdata[i]);
        tr_table_text(table, tr_table_keep(table, warnings->str));
    }
    return table;
}

tr_table *tr_facts_table(const tr_assessment *a, tr_topic topic)
{
    static const tr_heading HEADINGS[] = {{"evidence", TR_CELL_TEXT}, {"value", TR_CELL_TEXT}};
    const GArray *facts = a->of[topic].facts;
    tr_table *table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    for (size_t i = 0; i < facts->len; i++) {
        const tr_fact *fact = &g_array_index(facts, tr_fact, i);
        if (!isfinite(fact->value))
            continue;
        tr_table_text(table, fact->label);
        tr_table_text(table, tr_table_keep(table, tr_quantity_text(fact->value, fact->unit).text));
    }
    return table;
}

enum { POINT_COLUMNS = 9 };

static const tr_heading POINT_HEADINGS[POINT_COLUMNS] = {{"nodes"},
                                                         {"cores"},
                                                         {"size"},
                                                         {"seconds"},
                                                         {"efficiency", TR_CELL_SHARE},
                                                         {"load_balance", TR_CELL_SHARE},
                                                         {"communication", TR_CELL_SHARE},
                                                         {"parallel", TR_CELL_SHARE},
                                                         {"enlarged", TR_CELL_FLAG}};

tr_table *tr_sweep_points_table(const tr_assessment *a, tr_topic topic)
{
    const GArray *points = a->of[topic].points;
    tr_table *table = tr_table_new(NULL);
    tr_table_columns(table, POINT_HEADINGS, POINT_COLUMNS);
    bool is_used[POINT_COLUMNS] = {topic == TR_TOPIC_INTER_NODE};
    for (size_t i = 0; i < points->len; i++) {
        const tr_sweep_point *p = &g_array_index(points, tr_sweep_point, i);
        const tr_timing *r = &p->run;
        double row[POINT_COLUMNS] = {r->nodes,
                                     r->cores,
                                     r->size,
                                     r->seconds,
                                     p->efficiency,
                                     r->load_balance,
                                     r->communication,
                                     r->load_balance * r->communication,
                                     p->follows_increase};
        tr_table_numbers(table, row, POINT_COLUMNS);
        for (size_t c = 1; c < POINT_COLUMNS; c++)
            is_used[c] |= row[c] > 0;
    }
    for (size_t c = 0; c < POINT_COLUMNS; c++)
        g_array_index(table->headings, tr_heading, c).detail = !is_used[c];
    return table;
}

static void put_warnings(tr_json_writer *w, const tr_notes *warnings)
{
    tr_json_open(w, "warnings", '[');
    for (size_t i = 0; i < warnings->len; i++)
        tr_json_put_text(w, NULL, warnings->pdata[i]);
    tr_json_close(w, ']');
}

static void put_points(const tr_assessment *a, tr_topic topic, tr_json_writer *w)
{
    g_autoptr(tr_table) table = tr_sweep_points_table(a, topic);
    tr_json_open(w, "points", '[');
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        tr_json_open_flat(w, NULL, '{');
        for (size_t c = 0; c < POINT_COLUMNS; c++) {
            double value = tr_table_cell(table, row, c).number;
            if (POINT_HEADINGS[c].type == TR_CELL_FLAG)
                tr_json_put_flag(w, POINT_HEADINGS[c].name, value != 0);
            else
                tr_json_put_number(w, POINT_HEADINGS[c].name, value);
        }
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

void tr_describe_assessment(const tr_assessment *a, tr_json_writer *w)
{
    for (tr_topic t = 0; t < TR_TOPICS; t++) {
        const tr_verdict *v = &a->of[t];
        tr_json_open(w, TR_TOPIC_KEYS[t], '{');
        tr_json_put_number(w, "score", v->score);
        tr_json_put_text(w, "rating", TR_RATING_WORDS[v->rating]);
        tr_json_put_text(w, "finding", v->finding);
        tr_json_put_text(w, "advice", v->advice);
        tr_json_put_text(w, "command", v->command);
        for (size_t i = 0; i < v->facts->len; i++)
            tr_json_put_number(w, g_array_index(v->facts, tr_fact, i).key,
                               g_array_index(v->facts, tr_fact, i).value);
        if (t == TR_TOPIC_INTRA_NODE || t == TR_TOPIC_INTER_NODE)
            put_points(a, t, w);
        put_warnings(w, v->warnings);
        tr_json_close(w, '}');
    }
    tr_json_put_text(w, "next", a->next < TR_TOPICS ? TR_TOPIC_KEYS[a->next] : NULL);
    put_warnings(w, a->warnings);
}
