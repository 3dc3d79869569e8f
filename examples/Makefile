# `make` builds the solver with OpenMP, and `make solver-mpi` with MPI as well.
CFLAGS = -O2 -g -fopenmp
MPICC = mpicc

solver: solver.c
	$(CC) $(CFLAGS) solver.c -o $@ -lm

solver-mpi: solver.c
	$(MPICC) $(CFLAGS) -DWITH_MPI solver.c -o $@ -lm
