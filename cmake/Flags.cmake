# The language, the warnings, and the instrumentation that the options ask for.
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

if(NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wno-missing-field-initializers
  "$<$<COMPILE_LANGUAGE:C>:-Wconversion;-Wno-sign-conversion;-Wvla;-Wmissing-prototypes>"
  $<$<BOOL:${TREERING_WERROR}>:-Werror>)

macro(instrument)
  add_compile_options(${ARGN})
  add_link_options(${ARGN})
endmacro()
if(TREERING_SANITIZE)
  instrument(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
             -fno-omit-frame-pointer)
endif()
# UBSan's messages take 9 MB of pointers, which each start of the program would have to relocate.
# A trap finds the same faults, and with handle_sigill=1 in ASAN_OPTIONS it shows their stacks.
if(TREERING_SANITIZE AND NOT TREERING_FUZZ)
  instrument(-fsanitize-undefined-trap-on-error)
endif()
if(TREERING_SANITIZE_THREADS)
  instrument(-fsanitize=thread)
endif()
if(TREERING_COVERAGE)
  instrument(--coverage -fprofile-update=atomic)
endif()
if(TREERING_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# For a folder whose code runs in other people's processes.
macro(without_sanitizers)
  foreach(property COMPILE_OPTIONS LINK_OPTIONS)
    get_directory_property(options ${property})
    list(FILTER options EXCLUDE REGEX "sanitize|coverage|profile")
    set_directory_properties(PROPERTIES ${property} "${options}")
  endforeach()
endmacro()
