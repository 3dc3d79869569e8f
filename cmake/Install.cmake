# The command, the library, its headers, and package files that still work if the prefix is moved.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/treering)

install(TARGETS treering_cli)
install(TARGETS treering EXPORT treering)
install(DIRECTORY include/treering TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT treering NAMESPACE treering:: FILE treeringConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(treeringConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/treeringConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/treering.pc.in treering.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/treering.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
