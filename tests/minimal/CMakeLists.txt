# Every program of a build with ThreadSanitizer calls GLib's locks through annotate_glib.c.
target_sources(treering_core PRIVATE annotate_glib.c)
file(STRINGS annotate_glib.c wrapped REGEX "^WRAP")
list(TRANSFORM wrapped REPLACE "^[^,]*, ([a-z_]+),.*" "LINKER:--wrap=\\1")
target_link_options(treering_core INTERFACE ${wrapped})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS annotate_glib.c)
