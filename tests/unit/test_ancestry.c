/* Random histories with merges, against sets of ancestors as bits. */
#include "check.h"

#include "analysis/history/ancestry.h"

enum { COMMITS = 24, HISTORIES = 200 };

typedef struct {
    char names[COMMITS][9];
    guint32 reach[COMMITS]; /* a commit and all its ancestors */
    tr_ancestry *ancestry;
} history;

static history random_history(GRand *rng)
{
    history h = {0};
    g_autoptr(GString) log = g_string_new(NULL);
    for (int c = 0; c < COMMITS; c++) {
        g_snprintf(h.names[c], sizeof h.names[c], "%06x%02x", g_rand_int(rng) >> 8, c);
        g_string_append(log, h.names[c]);
        h.reach[c] = 1U << c;
        for (int parents = c == 0 ? 0 : g_rand_int_range(rng, 1, 3); parents > 0; parents--) {
            int parent = g_rand_int_range(rng, MAX(c - 5, 0), c);
            g_string_append_printf(log, " %s", h.names[parent]);
            h.reach[c] |= h.reach[parent];
        }
        g_string_append_c(log, '\n');
    }
    h.ancestry = tr_ancestry_new(tr_str_of(log->str));
    return h;
}

TEST(a_range_has_what_only_its_end_descends_from)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    for (int i = 0; i < HISTORIES; i++) {
        history h = random_history(rng);
        for (int from = 0; from < COMMITS; from++)
            for (int to = 0; to < COMMITS; to++) {
                int count = __builtin_popcount(h.reach[to] & ~h.reach[from]);
                assert_near(tr_ancestry_distance(h.ancestry, h.names[from], h.names[to]),
                            count > 0 ? (double)count : NAN);
            }
        tr_ancestry_free(h.ancestry);
    }
}

TEST(no_commit_is_sorted_before_an_ancestor)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed(2);
    for (int i = 0; i < HISTORIES; i++) {
        history h = random_history(rng);
        const char *names[COMMITS];
        guint order[COMMITS] = {0};
        for (int c = 0; c < COMMITS; c++) {
            int place = g_rand_int_range(rng, 0, c + 1);
            names[c] = h.names[c];
            order[c] = order[place];
            order[place] = (guint)c;
        }
        tr_ancestry_sort(h.ancestry, names, order, COMMITS / 2); /* the others were not measured */
        guint32 earlier = 0;
        for (int c = 0; c < COMMITS / 2; c++) {
            assert_int_equal(earlier & (1U << order[c]), 0);
            earlier |= h.reach[order[c]];
        }
        tr_ancestry_free(h.ancestry);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_has_what_only_its_end_descends_from),
        cmocka_unit_test(no_commit_is_sorted_before_an_ancestor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
