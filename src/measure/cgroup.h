/* The limits that this process's control groups set, as in a container or a batch job. */
#pragma once

typedef struct {
    double cpus; /* how many processors' worth of time it gets, such as 1.5 */
    double memory_bytes;
} tr_cgroup_limits;

/** Each is INFINITY if there is none. `root` is "/", unless a test stands in for /proc and /sys. */
tr_cgroup_limits tr_read_cgroup_limits(const char *root);
