# What the Makefile does before it runs CMake, for a build that pip starts.
set(conda ${CMAKE_SOURCE_DIR}/.deps/conda)
if(EXISTS ${conda})
  set(ENV{PATH} "${conda}/bin:$ENV{PATH}")
  list(PREPEND CMAKE_PREFIX_PATH ${conda})
endif()

# A source archive has the report's script; a clone gets it from Node, if there is one.
if(NOT EXISTS ${CMAKE_SOURCE_DIR}/web/dist/report.js)
  execute_process(COMMAND ${CMAKE_SOURCE_DIR}/scripts/web_deps.sh)
endif()
