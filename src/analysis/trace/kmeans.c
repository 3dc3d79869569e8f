#include "analysis/trace/kmeans.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_ROUNDS = 100 };

typedef struct {
    const double *points;
    size_t count, width;
    double *centres;
    uint32_t *cluster;
    double *squares; /* of the distances */
} clustering;

/* Moves to this centre each point that is nearer to it than to its present one. */
static void attract(clustering *c, uint32_t centre)
{
    for (size_t p = 0; p < c->count; p++) {
        double square = 0;
        for (size_t d = 0; d < c->width; d++) {
            double step = c->points[p * c->width + d] - c->centres[centre * c->width + d];
            square += step * step;
        }
        if (centre == 0 || square < c->squares[p]) {
            c->squares[p] = square;
            c->cluster[p] = centre;
        }
    }
}

/* A point, with a chance in proportion to its squared distance. */
static size_t draw_far_point(const clustering *c, GRand *random)
{
    double total = 0;
    for (size_t p = 0; p < c->count; p++)
        total += c->squares[p];
    double rest = total * g_rand_double(random);
    size_t p = 0;
    while (p + 1 < c->count && rest >= c->squares[p])
        rest -= c->squares[p++];
    return p;
}

/* False if none of the centres moved. */
static bool move_centres(clustering *c, size_t clusters)
{
    g_autofree double *sums = g_new0(double, clusters * c->width),
                      *sizes = g_new0(double, clusters);
    for (size_t p = 0; p < c->count; p++) {
        sizes[c->cluster[p]]++;
        for (size_t d = 0; d < c->width; d++)
            sums[c->cluster[p] * c->width + d] += c->points[p * c->width + d];
    }
    bool moved = false;
    for (size_t k = 0; k < clusters; k++) {
        for (size_t i = k * c->width; sizes[k] > 0 && i < (k + 1) * c->width; i++) {
            moved |= sums[i] / sizes[k] != c->centres[i];
            c->centres[i] = sums[i] / sizes[k];
        }
    }
    return moved;
}

void tr_kmeans(const double *points, size_t count, size_t width, size_t clusters, uint32_t seed,
               uint32_t *cluster, double *distance)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree double *centres = g_new(double, clusters *width);
    memset(cluster, 0, count * sizeof *cluster);
    clustering c = {points, count, width, centres, cluster, distance};
    for (uint32_t k = 0; k < clusters; k++) {
        size_t start =
            k == 0 ? (size_t)g_rand_int_range(random, 0, (int)count) : draw_far_point(&c, random);
        memcpy(centres + k * width, points + start * width, width * sizeof *centres);
        attract(&c, k);
    }
    for (int round = 0; round < MAX_ROUNDS && move_centres(&c, clusters); round++)
        for (uint32_t k = 0; k < clusters; k++)
            attract(&c, k);
    for (size_t p = 0; p < count; p++)
        distance[p] = sqrt(distance[p]);
}
