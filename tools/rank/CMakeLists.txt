# It starts every rank, within the measured time, so it gets no sanitizer and links nothing but libc.
without_sanitizers()
add_executable(treering-rank main.c ${PROJECT_SOURCE_DIR}/src/measure/cpus.c)
target_include_directories(treering-rank PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(treering-rank PRIVATE _GNU_SOURCE)
set_target_properties(treering-rank PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(treering_cli treering-rank)
install(TARGETS treering-rank DESTINATION ${CMAKE_INSTALL_LIBDIR}/treering)
