# Writes the IR files SOURCES to the header OUTPUT, as the array of ll2spv_source called NAME.
# ll2spv_embed_shader() runs this as a script.

set(arrays "")
set(items "")
set(number 0)
string(REPEAT "0x..," 24 row)
foreach(source IN LISTS SOURCES)
  file(READ ${source} bytes HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
  string(REGEX REPLACE "${row}" "\\0\n" bytes "${bytes}")
  cmake_path(GET source FILENAME file)
  string(REGEX REPLACE "[\\\"?]" "_" file "${file}")
  set(array ${NAME}_${number})
  # The last byte keeps the array of an empty file legal.
  string(APPEND arrays "static const unsigned char ${array}[] = {\n${bytes}0};\n")
  string(APPEND items "    {\"${file}\", (const char *)${array}, sizeof ${array} - 1},\n")
  math(EXPR number "${number} + 1")
endforeach()
file(WRITE ${OUTPUT} "/* Written by ll2spv_embed_shader(). */\n#pragma once\n\n#include <ll2spv.h>\n\n"
                     "${arrays}\nstatic const ll2spv_source ${NAME}[] = {\n${items}};\n")
