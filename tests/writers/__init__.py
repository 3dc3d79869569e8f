"""Writers of each profiler's format, for the tests, the fuzzers' seeds and the benchmarks."""
