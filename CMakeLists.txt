cmake_minimum_required(VERSION 3.20)
project(treering VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Where a parallel program's time goes, and how it scales")

option(TREERING_CAIRO "Draw PNG and PDF charts if cairo is found" ON)
option(TREERING_HWLOC "Describe the topology and pin threads if hwloc is found" ON)
option(TREERING_SQLITE "Index histories and read Nsight Systems traces if SQLite is found" ON)
option(TREERING_CURL "Post comments if libcurl is found" ON)
option(TREERING_OTF2 "Read OTF2 traces if libotf2 is found" ON)
option(TREERING_MPI "Build the probe's wrappers and the example for MPI if one is found" ON)
option(TREERING_TESTS "Build the unit tests, which need cmocka" OFF)
option(TREERING_WERROR "Treat warnings as errors" OFF)
option(TREERING_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TREERING_FUZZ "Build the libFuzzer targets, which need clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Libraries from conda-forge or Spack are outside the loader's path, also after installation.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(CheckIPOSupported)
check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
include(GNUInstallDirs)
include(cmake/Dependencies.cmake)

add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wno-missing-field-initializers
  "$<$<COMPILE_LANGUAGE:C>:-Wconversion;-Wno-sign-conversion;-Wvla;-Wmissing-prototypes>"
  $<$<BOOL:${TREERING_WERROR}>:-Werror>)
if(TREERING_SANITIZE)
  set(sanitize -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitize} -fno-omit-frame-pointer)
  add_link_options(${sanitize})
endif()
add_compile_options($<$<BOOL:${TREERING_FUZZ}>:-fsanitize=fuzzer-no-link>)

macro(without_sanitizers)
  foreach(property COMPILE_OPTIONS LINK_OPTIONS)
    get_directory_property(options ${property})
    list(FILTER options EXCLUDE REGEX "sanitize")
    set_directory_properties(PROPERTIES ${property} "${options}")
  endforeach()
endmacro()

# The layers of docs/architecture.md. The shared library takes from them only what its API needs.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
  src/base/*.c src/base/*.cpp src/data/*.c src/formats/*.c src/analysis/*.c src/render/*.c)
if(NOT CAIRO_FOUND)
  list(FILTER core_sources EXCLUDE REGEX "/cairo\\.c$")
endif()
add_library(treering_core STATIC ${core_sources})
target_include_directories(treering_core PUBLIC include src)
target_compile_definitions(treering_core PUBLIC
  _GNU_SOURCE
  GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68
  TR_VERSION="${PROJECT_VERSION}"
  PRIVATE TR_HAVE_CAIRO=$<BOOL:${CAIRO_FOUND}> SIMDJSON_DEVELOPMENT_CHECKS=0)
target_include_directories(treering_core SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(treering_core PUBLIC PkgConfig::GLIB m
  PRIVATE simdjson::simdjson ZLIB::ZLIB EXPAT::EXPAT PkgConfig::ZIP
  $<$<BOOL:${CAIRO_FOUND}>:PkgConfig::CAIRO>)

file(GLOB_RECURSE measure_sources CONFIGURE_DEPENDS src/measure/*.c)
file(RELATIVE_PATH libraries_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
add_library(treering_measure STATIC ${measure_sources})
target_compile_definitions(treering_measure PRIVATE
  TR_HAVE_HWLOC=$<BOOL:${HWLOC_FOUND}> TR_LIBRARIES_FROM_PROGRAM="${libraries_from_program}")
target_link_libraries(treering_measure PUBLIC treering_core
  PRIVATE $<$<BOOL:${HWLOC_FOUND}>:PkgConfig::HWLOC>)

# libcurl and all that it needs would slow every start, so it is loaded when it is wanted.
file(GLOB_RECURSE history_sources CONFIGURE_DEPENDS src/store/*.c src/forge/*.c)
target_sources(treering_core PRIVATE ${history_sources})
target_compile_definitions(treering_core PUBLIC
  TR_HAVE_SQLITE=$<BOOL:${SQLITE_FOUND}> TR_HAVE_CURL=$<BOOL:${CURL_FOUND}>)
target_include_directories(treering_core SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(treering_core PRIVATE $<$<BOOL:${SQLITE_FOUND}>:PkgConfig::SQLITE> ${CMAKE_DL_LIBS})

# The program and the shared library run the same commands.
file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "/main\\.c$")
add_library(treering_commands STATIC ${command_sources})
target_link_libraries(treering_commands PUBLIC treering_measure treering_core)

file(GLOB_RECURSE api_sources CONFIGURE_DEPENDS src/api/*.c)
add_library(treering_api OBJECT ${api_sources})
target_link_libraries(treering_api PUBLIC treering_commands)

add_library(treering SHARED)
add_library(treering::treering ALIAS treering)
target_link_libraries(treering PRIVATE treering_api treering_core)
target_include_directories(treering INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(treering PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
set_target_properties(treering PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

add_executable(treering_cli src/cli/main.c)
target_link_libraries(treering_cli PRIVATE treering_commands)
set_target_properties(treering_cli PROPERTIES OUTPUT_NAME treering)

include(cmake/Assessment.cmake)
include(cmake/Traces.cmake)
include(cmake/Report.cmake)
add_subdirectory(probe)
add_subdirectory(examples)
include(cmake/Install.cmake)
if(TREERING_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
if(TREERING_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
