# Run with -P. Writes OUTPUT, a C file that holds the scalar maths routines of the bitcode LIBRARY as textual IR.
# Without LIBRARY the text is empty.

set(bytes "")
set(size 0)
if(LIBRARY)
  file(STRINGS ${FUNCTIONS} rows REGEX "^MATH\\(")
  list(APPEND rows "\"remquo\", \"ffPi\"" "\"lgamma_r\", \"fPi\"")
  set(selection "")
  foreach(row IN LISTS rows)
    string(REGEX MATCH "\"([a-z0-9_]+)\", \"([fPi]+)\"" _ "${row}")
    string(LENGTH ${CMAKE_MATCH_1} length)
    string(REPLACE f d double_operands ${CMAKE_MATCH_2})
    list(APPEND selection --func=_Z${length}${CMAKE_MATCH_1}${CMAKE_MATCH_2}
                          --func=_Z${length}${CMAKE_MATCH_1}${double_operands})
  endforeach()
  execute_process(COMMAND ${EXTRACT} --recursive "--rglob=.*" ${selection} -S ${LIBRARY} -o ${OUTPUT}.ll
                  COMMAND_ERROR_IS_FATAL ANY)
  file(SIZE ${OUTPUT}.ll size)
  file(READ ${OUTPUT}.ll bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
endif()

file(WRITE ${OUTPUT} "/* Generated from libclc; see third_party/README.md. */
#include \"expand/libclc.h\"
const unsigned char libclc_text[] = {${bytes}0};
const size_t libclc_size = ${size};
")
