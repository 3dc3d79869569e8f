# Changes the files that CPack has staged, before it packs them.
set(prefix ${CPACK_TEMPORARY_DIRECTORY})

if(CPACK_GENERATOR STREQUAL DEB)
  # Debian's zsh looks for the completions of packages in a folder of its own.
  file(RENAME ${prefix}/usr/share/zsh/site-functions ${prefix}/usr/share/zsh/vendor-completions)
  return()
endif()

# A tarball carries every library but glibc, in lib/treering, and finds them wherever it is unpacked.
# The probe needs only glibc, and is left alone. Capstone is loaded by its name when it is needed.
file(GLOB library ${prefix}/lib*/libtreering.so.*.*)
file(GLOB unwinder ${prefix}/lib*/libtreering-unwind.so)
get_filename_component(libraries ${library} DIRECTORY)
file(RELATIVE_PATH from_program ${prefix}/bin ${libraries})
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${prefix}/bin/treering LIBRARIES ${library} ${unwinder}
  RESOLVED_DEPENDENCIES_VAR needed
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)\\.so")

function(search_in folder file)
  execute_process(COMMAND patchelf --set-rpath "\$ORIGIN${folder}" ${file} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(MAKE_DIRECTORY ${libraries}/treering)
foreach(file ${needed} ${CPACK_CAPSTONE})
  get_filename_component(name ${file} NAME)
  configure_file(${file} ${libraries}/treering/${name} COPYONLY NO_SOURCE_PERMISSIONS)
  search_in("" ${libraries}/treering/${name})
endforeach()
foreach(file ${library} ${unwinder})
  search_in(/treering ${file})
endforeach()
search_in(/${from_program}/treering ${prefix}/bin/treering)
