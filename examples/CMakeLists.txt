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

# What `treering examples` copies out. It is gathered in the build folder, where the command finds
# it before it is installed. The list leaves out whatever trying the examples here has produced.
file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  caliper/* campaigns/* ci/* logs/* scorep/* tables/* traces/*)
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  README.md Makefile *.c *.in notebooks/*.ipynb tutorial/Makefile
  tutorial/*.c tutorial/*.patch tutorial/.gitignore)
set(gathered ${PROJECT_BINARY_DIR}/share/treering/examples)
file(REMOVE_RECURSE ${gathered})
foreach(file ${data} ${programs})
  configure_file(${file} ${gathered}/${file} COPYONLY NO_SOURCE_PERMISSIONS)
endforeach()
install(DIRECTORY ${gathered} DESTINATION ${CMAKE_INSTALL_DATADIR}/treering)
