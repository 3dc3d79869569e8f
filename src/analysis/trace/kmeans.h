/* Lloyd's k-means from a seeded k-means++ start. */
#pragma once

#include <glib.h>
#include <stdint.h>

/** `points` has `count` rows of `width`. Sets each point's cluster, below `clusters`, and its
 * distance from that one's centre. Some clusters may stay empty. */
void tr_kmeans(const double *points, size_t count, size_t width, size_t clusters, uint32_t seed,
               uint32_t *cluster, double *distance);
