/* Finds a change of regime: windows of five points that straddle it fit no formula well. */
#include "analysis/model/extrap/line.h"
#include "base/bounds.h"
#include "data/model/quality.h"

enum { WINDOW = 5 };

static tr_line part_of(tr_line line, size_t first, size_t end)
{
    return (tr_line){line.x + first, line.y + first, end - first};
}

/* The last point of the first segment and the first of the second; false if there is no break. */
static bool find_break(tr_line_modeler *m, tr_line line, size_t sides[2])
{
    size_t marked[TR_MAX_MODEL_POINTS], count = 0,
                                        windows = line.count < WINDOW ? 0 : line.count - WINDOW + 1;
    bool is_broken = false;
    double before = INFINITY;
    for (size_t w = 0; w < windows; w++) {
        double error = fabs(tr_model_basic(m, part_of(line, w, w + WINDOW)).quality.normalised_rss);
        bool jumps = error / (before + 1e-16) > 4 && error > 1e-9; /* less is rounding */
        is_broken |= jumps || error > 0.5;
        if (jumps || error >= 0.1)
            marked[count++] = w;
        before = error;
    }
    if (!is_broken || count == 0)
        return false;
    bool is_shared = count == WINDOW - 2;
    size_t middle = marked[count / 2];
    sides[0] = (is_shared ? middle : middle > 0 ? middle - 1 : windows - 1) + WINDOW / 2;
    sides[1] = sides[0] + !is_shared;
    return true;
}

void tr_model_segmented(tr_line_modeler *m, tr_line line, tr_kernel *kernel)
{
    size_t sides[2] = {line.count - 1, 0};
    kernel->pieces = 1 + find_break(m, line, sides);
    kernel->piece[0] = tr_model_basic(m, part_of(line, 0, sides[0] + 1));
    kernel->quality = kernel->piece[0].quality;
    if (kernel->pieces == 1)
        return;
    kernel->piece[1] = tr_model_basic(m, part_of(line, sides[1], line.count));
    kernel->ends[0] = line.x[sides[0]];
    kernel->ends[1] = line.x[sides[1]];
    double predicted[TR_MAX_MODEL_POINTS];
    for (size_t i = 0; i < line.count; i++)
        predicted[i] = tr_kernel_at(kernel, &(tr_coordinate){{line.x[i]}});
    kernel->quality =
        tr_quality_of(predicted, line.y, line.count,
                      MAX(kernel->piece[0].formula.count + kernel->piece[1].formula.count, 1));
}
