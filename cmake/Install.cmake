# The command, the library, its headers, and package files that still work if the prefix is moved.
install(TARGETS treering_cli)
install(FILES LICENSE TYPE DOC)

if(SKBUILD)
  # A wheel holds no links, so the library has one name.
  set_property(TARGET treering PROPERTY VERSION)
  set_property(TARGET treering PROPERTY SOVERSION)
  install(TARGETS treering)
  install(PROGRAMS packaging/launcher.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME treering)
  return()
endif()

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/treering)
install(TARGETS treering EXPORT treering)
install(DIRECTORY include/treering TYPE INCLUDE)
install(EXPORT treering NAMESPACE treering:: FILE treeringConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(treeringConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/treeringConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/treering.pc.in treering.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/treering.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The program writes its own man pages and completions, so it has to run here.
if(NOT CMAKE_CROSSCOMPILING AND NOT TREERING_SANITIZE AND NOT TREERING_SANITIZE_THREADS)
  set(help ${PROJECT_BINARY_DIR}/help)
  add_custom_command(TARGET treering_cli POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${help}
    COMMAND treering_cli manual -o ${help}/man1
    COMMAND treering_cli completion bash -o ${help}/treering
    COMMAND treering_cli completion zsh -o ${help}/_treering VERBATIM)
  install(DIRECTORY ${help}/man1 TYPE MAN)
  install(FILES ${help}/treering DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES ${help}/_treering DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME treering-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The treering developers")
set(CPACK_PACKAGE_DESCRIPTION "One command and one C library for the profiles, traces, scaling studies
and benchmark histories of parallel programs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/BeforeCPack.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
if(CAPSTONE_FOUND)
  string(REGEX MATCH "^[0-9]+" capstone_major ${CAPSTONE_VERSION})
  set(CPACK_CAPSTONE ${CAPSTONE_LINK_LIBRARIES}.${capstone_major})
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libcapstone${capstone_major})
endif()
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-liberation, git, libarchive13, libcurl4, libmicrohttpd12")
include(CPack)
