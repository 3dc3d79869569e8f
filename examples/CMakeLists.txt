# The program that the demo and the campaigns measure. It is built as a user's would be.
without_sanitizers()
find_package(OpenMP QUIET COMPONENTS C)
function(solver name)
  add_executable(${name} solver.c)
  target_compile_options(${name} PRIVATE -g) # for lines, and for inlined functions
  target_link_libraries(${name} PRIVATE OpenMP::OpenMP_C m ${ARGN})
endfunction()

if(OpenMP_C_FOUND)
  solver(solver)
  if(MPI_C_FOUND)
    solver(solver-mpi MPI::MPI_C)
    target_compile_definitions(solver-mpi PRIVATE WITH_MPI)
  endif()
endif()
