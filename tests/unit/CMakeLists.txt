pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE treering_api PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# Tests, benchmarks and `make fuzz` build these. The target only tells the linter how to read them.
file(GLOB_RECURSE programs CONFIGURE_DEPENDS ../programs/*.c ../programs/*.cpp ../../bench/*.c
  ../../examples/hot_regions.c ../fuzz/*.c ../minimal/*.c)
add_library(test_programs OBJECT EXCLUDE_FROM_ALL ${programs} ../../probe/mpi.c)
target_include_directories(test_programs PRIVATE ../../probe/include)
target_link_libraries(test_programs PRIVATE treering_core)
target_include_directories(test_programs SYSTEM PRIVATE /usr/include/trilinos ${MPI_C_INCLUDE_DIRS})
