cmake_minimum_required(VERSION 3.20)
project(treering VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Where a parallel program's time goes, and how it scales")

# Each optional library has an option too, in cmake/Dependencies.cmake.
option(TREERING_OPTIONAL "The default for using each optional library that is found" ON)
option(TREERING_TESTS "Build the unit tests, which need cmocka" OFF)
option(TREERING_WERROR "Treat warnings as errors" OFF)
option(TREERING_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TREERING_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(TREERING_COVERAGE "Count the lines that are run, for gcov" OFF)
option(TREERING_FUZZ "Build the libFuzzer targets, which need clang" OFF)
option(TREERING_PRECOMPILE "Precompile GLib's header, which speeds up a full build" OFF)

include(GNUInstallDirs)
include(cmake/Flags.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Page.cmake)

# layer(NAME TYPE FOLDER...): a library of all the sources below the folders.
function(layer name type)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE c_files)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE cpp_files)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${c_files} ${cpp_files})
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${name} ${type} ${sources})
  if(TREERING_PRECOMPILE)
    target_precompile_headers(${name} PRIVATE "$<$<COMPILE_LANGUAGE:C>:<glib.h$<ANGLE-R>>")
  endif()
endfunction()

# The layers of docs/architecture.md, from the bottom up.

# Reading, analysing and rendering.
layer(treering_core STATIC
  src/base src/data src/formats src/analysis src/render src/forge src/store src/report)
target_sources(treering_core PRIVATE ${page_sources})
target_include_directories(treering_core PUBLIC include src)
target_compile_definitions(treering_core PUBLIC
  _GNU_SOURCE GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 TR_VERSION="${PROJECT_VERSION}" ${features}
  PRIVATE SIMDJSON_DEVELOPMENT_CHECKS=0)
# libcurl, libarchive and Capstone would slow every start, so they are loaded when they are wanted.
target_include_directories(treering_core SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR} ${CURL_INCLUDE_DIRS} ${ARCHIVE_INCLUDE_DIRS}
  ${CAPSTONE_INCLUDE_DIRS})
target_link_libraries(treering_core PUBLIC PkgConfig::GLIB m ${CMAKE_DL_LIBS}
  PRIVATE simdjson::simdjson ZLIB::ZLIB EXPAT::EXPAT PkgConfig::ZIP
          optional::CAIRO optional::LIBDW optional::OTF2 optional::SQLITE)

if(SKBUILD) # a wheel carries only the libraries that are linked
  target_link_libraries(treering_core PRIVATE optional::CAPSTONE)
  target_compile_definitions(treering_core PRIVATE TR_LINKS_CAPSTONE)
endif()

# Running programs.
layer(treering_measure STATIC src/measure)
file(RELATIVE_PATH libraries_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(treering_measure PRIVATE TR_LIBRARIES_FROM_PROGRAM="${libraries_from_program}")
target_link_libraries(treering_measure PUBLIC treering_core PRIVATE pthread optional::HWLOC)
# The micro-benchmarks have to measure the processor, whatever kind of build they are in.
set_source_files_properties(src/measure/ceilings/kernels.c PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-O2;-fno-lto;-fno-sanitize=all;-fno-profile-arcs;-ffp-contract=fast;-falign-loops=64")

# The questions.
layer(treering_ops STATIC src/ops)
target_link_libraries(treering_ops PUBLIC treering_measure)

# The public functions. The shared library takes from the layers below only what these need.
layer(treering_api OBJECT src/api)
target_link_libraries(treering_api PUBLIC treering_ops)

add_library(treering SHARED)
add_library(treering::treering ALIAS treering)
target_link_libraries(treering PRIVATE treering_api)
target_include_directories(treering INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(treering PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
set_target_properties(treering PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

# The programs.
layer(treering_commands STATIC tools/cli tools/serve)
target_include_directories(treering_commands PUBLIC tools)
file(RELATIVE_PATH data_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
set_source_files_properties(tools/cli/examples.c PROPERTIES
  COMPILE_DEFINITIONS TR_DATA_FROM_PROGRAM="${data_from_program}")
target_include_directories(treering_commands SYSTEM PRIVATE ${MICROHTTPD_INCLUDE_DIRS})
target_link_libraries(treering_commands PUBLIC treering_ops)
target_compile_definitions(treering_commands PUBLIC TR_HAVE_MICROHTTPD=$<BOOL:${MICROHTTPD_FOUND}>)

add_executable(treering_cli tools/cli/main.c)
target_link_libraries(treering_cli PRIVATE treering_commands)
set_target_properties(treering_cli PROPERTIES OUTPUT_NAME treering)

if(MPI_C_FOUND)
  add_executable(treering_mpi tools/mpi/main.c)
  target_link_libraries(treering_mpi PRIVATE treering_commands MPI::MPI_C)
  set_target_properties(treering_mpi PROPERTIES OUTPUT_NAME treering-mpi)
  install(TARGETS treering_mpi)
endif()

add_subdirectory(tools/rank)
add_subdirectory(probe)
add_subdirectory(examples)
include(cmake/Install.cmake)
if(TREERING_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
if(TREERING_SANITIZE_THREADS)
  add_subdirectory(tests/minimal)
endif()
if(TREERING_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
