particles: particles.c
	$(CC) -O2 -g -fopenmp particles.c -o $@ -lm
