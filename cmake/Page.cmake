# Sets page_sources to C files that hold the report's style sheet and script. Nothing is downloaded:
# the script is bundled if scripts/web_deps.sh has run, or else taken from web/dist, where a source
# archive has it. With neither, pages are static.
set(web ${PROJECT_SOURCE_DIR}/web)
set(generated ${PROJECT_BINARY_DIR}/web)
file(MAKE_DIRECTORY ${generated})

file(GLOB bundler CONFIGURE_DEPENDS ${web}/node_modules/esbuild/package.json)
file(GLOB script CONFIGURE_DEPENDS ${web}/dist/report.js)
find_program(NODE_PROGRAM node)
if(bundler AND NODE_PROGRAM)
  set(script ${generated}/report.js)
  file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${web}/src/*.ts)
  add_custom_command(OUTPUT ${script} COMMAND ${NODE_PROGRAM} ${web}/bundle.js ${script}
    DEPENDS ${web_sources} ${web}/bundle.js ${web}/package-lock.json VERBATIM)
elseif(NOT script)
  message(STATUS "Without the Node packages: reports will not be interactive")
endif()

function(embed name file)
  set(embedder ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  # The stamp changes when the choice of file does, which the file's own date would not show.
  file(CONFIGURE OUTPUT ${generated}/${name}.source CONTENT "${file}\n")
  add_custom_command(OUTPUT ${generated}/${name}.c
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${file} -DOUTPUT=${generated}/${name}.c -P ${embedder}
    DEPENDS ${file} ${embedder} ${generated}/${name}.source VERBATIM)
  set(page_sources ${page_sources} ${generated}/${name}.c PARENT_SCOPE)
endfunction()
embed(tr_page_style ${web}/src/report.css)
embed(tr_page_script "${script}")
