#include "report/words.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "data/profile/labels.h"
#include "data/profile/metric.h"

char *tr_region_words(const tr_tree *tree, tr_node node)
{
    g_autoptr(GPtrArray) contexts = tr_node_contexts(tree, &node, 1);
    g_autofree char *label =
        contexts->pdata[0] ? tr_node_label(tree, node) : g_strdup(tree->name[node]);
    return tr_text_shorten(label, 90);
}

char *tr_amount_words(double value, const char *unit)
{
    double factor = tr_unit_seconds(unit);
    if (factor > 0 && factor < 1 && fabs(value) >= 999.5) {
        value *= factor;
        unit = "s";
    }
    tr_digits digits = fabs(value) >= 999.5 && fabs(value) < 1e15 ? tr_number_fixed(value, 0, true)
                                                                  : tr_number_short(value, 3);
    return g_strconcat(digits.text, *unit ? " " : "", unit, NULL);
}

char *tr_fold_words(size_t regions)
{
    return g_strdup_printf("(%s small region%s)", tr_number_fixed((double)regions, 0, true).text,
                           tr_plural(regions));
}
