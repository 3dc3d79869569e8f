#include "report/words.h"

#include <math.h>

#include "base/markdown.h"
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
    if (tr_unit_seconds(unit) > 0) {
        value *= tr_unit_seconds(unit);
        unit = "s";
        value *= tr_suit_unit(value / 0.9995, &unit); /* what rounds to 1 s is not 1,000 ms */
    }
    tr_digits digits = fabs(value) >= 999.5 && fabs(value) < 1e15 ? tr_number_fixed(value, 0, true)
                                                                  : tr_number_short(value, 3);
    return g_strconcat(digits.text, *unit ? " " : "", unit, NULL);
}

char *tr_plain_words(const char *name)
{
    static const char *const WORDS[][2] = {{"communication", "communication efficiency"},
                                           {"lost", "efficiency lost"},
                                           {"parallel", "parallel efficiency"},
                                           {"share of loss", "share of the loss"},
                                           {"stddev", "standard deviation"},
                                           {"wait at barrier", "wait at a barrier"},
                                           {"wait at nxn", "wait in an all-to-all"}};
    g_autofree char *words = g_strdelimit(g_strdup(name), "_", ' ');
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (strcmp(words, WORDS[i][0]) == 0)
            return g_strdup(WORDS[i][1]);
    return g_steal_pointer(&words);
}

char *tr_fold_words(size_t regions)
{
    return g_strdup_printf("(%s small region%s)", tr_number_fixed((double)regions, 0, true).text,
                           tr_plural(regions));
}
