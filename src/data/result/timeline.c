#include "data/result/timeline.h"

static void clear_region(void *region)
{
    g_free(((tr_timeline_region *)region)->name);
}

tr_timeline *tr_timeline_empty(void)
{
    tr_timeline *timeline = g_new0(tr_timeline, 1);
    timeline->rows = g_ptr_array_new_with_free_func(g_free);
    timeline->regions = g_array_new(false, false, sizeof(tr_timeline_region));
    g_array_set_clear_func(timeline->regions, clear_region);
    timeline->arrows = g_array_new(false, false, sizeof(tr_arrow));
    return timeline;
}

void tr_timeline_free(tr_timeline *timeline)
{
    g_array_unref(timeline->arrows);
    g_array_unref(timeline->regions);
    g_free(timeline->cells);
    g_ptr_array_unref(timeline->rows);
    g_free(timeline->subtitle);
    g_free(timeline->title);
    g_free(timeline);
}

void tr_matrix_free(tr_matrix *matrix)
{
    g_free(matrix->values);
    g_ptr_array_unref(matrix->labels);
    g_free(matrix->subtitle);
    g_free(matrix->title);
    g_free(matrix);
}
