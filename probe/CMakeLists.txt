# The probe lives in other people's processes, so it gets no sanitizer, and links nothing but libc.
without_sanitizers()
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)

file(GLOB_RECURSE probe_sources CONFIGURE_DEPENDS core/*.c modules/*.c)
if(LIBUNWIND_FOUND)
  # The sampler loads this one itself, so that the program never sees libunwind's symbols.
  add_library(treering-unwind MODULE modules/sample/cfi.c modules/sample/signing.c)
  target_include_directories(treering-unwind PRIVATE .)
  target_compile_definitions(treering-unwind PRIVATE _GNU_SOURCE)
  target_link_libraries(treering-unwind PRIVATE optional::LIBUNWIND)
  install(TARGETS treering-unwind DESTINATION ${CMAKE_INSTALL_LIBDIR})
  list(FILTER probe_sources EXCLUDE REGEX "/sample/(cfi|signing)\\.c$")
else()
  list(FILTER probe_sources EXCLUDE REGEX "/modules/sample/")
endif()
add_library(treering-probe SHARED ${probe_sources})
target_include_directories(treering-probe PRIVATE .)
target_compile_definitions(treering-probe PRIVATE _GNU_SOURCE ${features})
# Before glibc 2.34 the functions behind the aio wrappers are in librt, which has to be loaded.
target_link_libraries(treering-probe PRIVATE ${CMAKE_DL_LIBS} pthread rt)
target_link_options(treering-probe PRIVATE LINKER:--no-as-needed,-z,now,-z,nodelete,-Bsymbolic-functions)
install(TARGETS treering-probe)

add_library(regions INTERFACE)
add_library(treering::regions ALIAS regions)
target_include_directories(regions INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(regions INTERFACE ${CMAKE_DL_LIBS})
install(TARGETS regions EXPORT treering)
install(DIRECTORY include/treering TYPE INCLUDE)
install(FILES mpi.c DESTINATION ${CMAKE_INSTALL_DATADIR}/treering/probe)
install(FILES modules/mpi/abi.h DESTINATION ${CMAKE_INSTALL_DATADIR}/treering/probe/modules/mpi)
