/* Soft particles in a square box, which push each other away. The tutorial makes this faster.
 *
 *     particles [COUNT]
 *
 * The box is divided into cells as wide as the force reaches, and grows with the count. Each step
 * sorts the particles by cell, so that a particle's neighbours are in three runs of the array. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 200, PARTICLES_PER_CELL = 10 };

typedef struct {
    float x, y, vx, vy;
    int cell;
} particle;

typedef struct {
    int count, side; /* of particles, and of cells along an edge */
    particle *particles;
    int *first; /* for each cell and one more, the place of its first particle after sorting */
} box;

/* A ring of empty cells surrounds the particles, so every cell in use has eight neighbours. */
static void find_cells(box *b)
{
    int cells = b->side * b->side;
    memset(b->first, 0, (cells + 1) * sizeof *b->first);
    for (particle *p = b->particles; p < b->particles + b->count; p++) {
        p->cell = (int)p->y * b->side + (int)p->x;
        b->first[p->cell + 1]++;
    }
    for (int cell = 0; cell < cells; cell++)
        b->first[cell + 1] += b->first[cell];
}

static void sort_by_cell(box *b)
{
    for (int i = 1; i < b->count; i++) {
        particle p = b->particles[i];
        int j = i;
        for (; j > 0 && b->particles[j - 1].cell > p.cell; j--)
            b->particles[j] = b->particles[j - 1];
        b->particles[j] = p;
    }
}

static void compute_forces(box *b)
{
#pragma omp parallel for
    for (int i = 0; i < b->count; i++) {
        particle *p = &b->particles[i];
        float fx = 0, fy = 0;
        for (int cell = p->cell - b->side; cell <= p->cell + b->side; cell += b->side) {
            for (int j = b->first[cell - 1]; j < b->first[cell + 2]; j++) {
                float dx = p->x - b->particles[j].x, dy = p->y - b->particles[j].y;
                float overlap = 1 - (dx * dx + dy * dy);
                float push = overlap + fabsf(overlap); /* 0 beyond a distance of 1 */
                fx += push * dx;
                fy += push * dy;
            }
        }
        p->vx += 1e-6F * fx;
        p->vy += 1e-6F * fy;
    }
}

static void move_or_bounce(float *position, float *velocity, int side)
{
    float next = *position + *velocity;
    if (next > 1 && next < (float)(side - 1))
        *position = next;
    else
        *velocity = -*velocity;
}

static double simulate(box *b)
{
    for (particle *p = b->particles; p < b->particles + b->count; p++) {
        p->x = (float)(1.01 + (b->side - 2.02) * drand48());
        p->y = (float)(1.01 + (b->side - 2.02) * drand48());
    }
    for (int step = 0; step < STEPS; step++) {
        find_cells(b);
        sort_by_cell(b);
        compute_forces(b);
        for (particle *p = b->particles; p < b->particles + b->count; p++) {
            move_or_bounce(&p->x, &p->vx, b->side);
            move_or_bounce(&p->y, &p->vy, b->side);
        }
    }
    double energy = 0;
    for (const particle *p = b->particles; p < b->particles + b->count; p++)
        energy += (p->vx * p->vx + p->vy * p->vy) / 2;
    return energy;
}

int main(int argc, char **argv)
{
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 50000;
    if (count < 100 || count > 100000000) {
        (void)fputs("particles: the count has to be from 100 to 100000000\n", stderr);
        return 2;
    }
    box b = {.count = (int)count};
    b.side = 2 + (int)sqrt((double)b.count / PARTICLES_PER_CELL);
    b.particles = calloc(b.count, sizeof *b.particles);
    b.first = calloc((size_t)b.side * b.side + 1, sizeof *b.first);
    int status = b.particles && b.first ? 0 : 1;
    if (status == 0)
        printf("kinetic energy: %.4g\n", simulate(&b));
    else
        perror("particles");
    free(b.particles);
    free(b.first);
    return status;
}
