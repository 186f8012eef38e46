# Run with -P. Writes OUTPUT, a C file that holds the scalar maths routines of the bitcode LIBRARY as textual IR.
# Without LIBRARY the text is empty.

set(bytes "")
set(size 0)
if(LIBRARY)
  file(STRINGS ${FUNCTIONS} rows REGEX "^MATH\\(")
  list(APPEND rows "\"remquo\", {OPERAND_FLOAT, OPERAND_FLOAT, OPERAND_INTEGER_POINTER}"
                   "\"lgamma_r\", {OPERAND_FLOAT, OPERAND_INTEGER_POINTER}")
  set(selection "")
  foreach(row IN LISTS rows)
    string(REGEX MATCH "\"([a-z0-9_]+)\", {([A-Z_, ]+)}" _ "${row}")
    string(LENGTH ${CMAKE_MATCH_1} length)
    string(REPLACE ", " "" operands "${CMAKE_MATCH_2}")
    string(REPLACE OPERAND_INTEGER_POINTER Pi operands ${operands})
    string(REPLACE OPERAND_INTEGER i operands ${operands})
    foreach(precision f d)
      string(REPLACE OPERAND_FLOAT ${precision} mangled ${operands})
      list(APPEND selection --func=_Z${length}${CMAKE_MATCH_1}${mangled})
    endforeach()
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
