pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE treering_api treering_core PkgConfig::CMOCKA ZLIB::ZLIB)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
