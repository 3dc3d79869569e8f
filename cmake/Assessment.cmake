# The micro-benchmarks have to measure the processor, whatever kind of build they are in.
set_source_files_properties(src/measure/ceilings/kernels.c PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-lto;-fno-sanitize=all;-ffp-contract=fast;-falign-loops=64")

# NVML is loaded only where there is a driver.
target_link_libraries(treering_measure PRIVATE ${CMAKE_DL_LIBS} pthread)
