/* Prints the region with the most exclusive time in each run. Build it against an installation:
 *     cc hot_regions.c $(pkg-config --cflags --libs treering) */
#include <stdio.h>
#include <stdlib.h>

#include <treering/study.h>

static tr_status print_hottest(const tr_study *study, size_t run, double *values, tr_error *err)
{
    tr_status status =
        tr_study_values(study, run, NULL, TR_VIEW_EXCLUSIVE, TR_REDUCE_MEAN, values, err);
    tr_node hottest = TR_NO_NODE;
    double most = 0;
    for (tr_node node = 0; status == TR_OK && node < tr_study_node_count(study); node++) {
        if (values[node] > most) { /* false for NaN, which marks a region that the run lacks */
            most = values[node];
            hottest = node;
        }
    }
    if (hottest != TR_NO_NODE)
        printf("%s: %s %g\n", tr_study_run_name(study, run), tr_study_node_name(study, hottest),
               most);
    return status;
}

int main(int argc, const char **argv)
{
    tr_error err = {"out of memory"};
    tr_study *study = NULL;
    double *values = NULL;
    if (tr_study_read(&study, argv + 1, (size_t)argc - 1, 0, &err) == TR_OK)
        values = malloc(tr_study_node_count(study) * sizeof *values);
    tr_status status = values ? TR_OK : TR_BAD_INPUT;
    for (size_t run = 0; status == TR_OK && run < tr_study_run_count(study); run++)
        status = print_hottest(study, run, values, &err);
    if (status != TR_OK)
        fprintf(stderr, "%s\n", err.message);
    free(values);
    tr_study_free(study);
    return status == TR_OK ? 0 : 2;
}
