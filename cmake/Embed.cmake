# cmake -DNAME=symbol [-DINPUT=file] -DOUTPUT=file.c -P Embed.cmake
# Writes a file's text as the C string NAME, which is empty without a file.
set(bytes "")
if(INPUT)
  file(READ "${INPUT}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
endif()
file(WRITE "${OUTPUT}" "const char ${NAME}[] = \"${bytes}\";\n")
