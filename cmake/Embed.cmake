# cleat_embed(NAME FILE...) joins text files into `const char NAME[]`, a NUL-terminated string in the library.
# Each starts with a #line directive, so that a compiler's log names the right file.
if(CMAKE_SCRIPT_MODE_FILE)
  set(bytes "")
  foreach(file IN LISTS FILES)
    get_filename_component(name ${file} NAME)
    string(HEX "#line 1 \"${name}\"\n" heading)
    file(READ ${file} content HEX)
    string(APPEND bytes ${heading} ${content})
  endforeach()
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  file(WRITE ${OUTPUT} "extern const char ${NAME}[];\nconst char ${NAME}[] = {${bytes}0};\n")
  return()
endif()

function(cleat_embed name)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
  set(output ${PROJECT_BINARY_DIR}/generated/${name}.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DFILES=${files}" -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  add_custom_target(embed_${name} DEPENDS ${output})
  add_dependencies(cleat_objects embed_${name})
  target_sources(cleat_objects PRIVATE ${output})
endfunction()
