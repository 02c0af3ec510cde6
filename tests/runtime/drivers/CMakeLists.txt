set(fakes ${CMAKE_CURRENT_BINARY_DIR}/fakes)
add_library(scenario STATIC scenario.c)
target_link_libraries(scenario PUBLIC test_support ${CMAKE_DL_LIBS})
target_compile_definitions(scenario PUBLIC FAKE_DRIVERS="${fakes}")

# Builds fakes/libNAME.so, which behaves as fake_driver.c says for BEHAVIOUR.
function(fake_driver name behaviour)
  string(TOUPPER ${behaviour} constant)
  add_library(fake_${name} MODULE fake_driver.c)
  target_compile_definitions(fake_${name} PRIVATE FAKE=${constant} FAKE_NAME="${behaviour}")
  target_include_directories(fake_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(fake_${name} SYSTEM PRIVATE ${CLEAT_OPENCL_INCLUDE})
  set_target_properties(fake_${name} PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${fakes})
  add_dependencies(scenario fake_${name})
endfunction()

foreach(name discrete integrated odd_name broken no_platform no_device unavailable crashing old grabbing early)
  fake_driver(${name} ${name})
endforeach()
fake_driver(pocl.fake cpu)
fake_driver(nvidia discrete)
target_link_options(fake_nvidia PRIVATE LINKER:-soname,libnvidia-opencl.so.1)
# Its imports are read-only once it is loaded.
target_link_options(fake_grabbing PRIVATE LINKER:-z,now,-z,relro)

cleat_test(fitness fitness_test.c)
foreach(name diagnosis discovery dispatch reservations signals)
  cleat_test(driver_${name} ${name}_test.c)
  target_link_libraries(test_driver_${name} PRIVATE scenario)
endforeach()
target_sources(test_driver_signals PRIVATE dividing_kernel.c)

# The same in a real JVM, where there is a JDK. A sanitizer's runtime cannot be loaded into one, and with
# 32 bits PoCL does not mend a kernel's division by zero.
find_package(Java 17 QUIET COMPONENTS Development)
if(Java_FOUND AND NOT CLEAT_SANITIZE AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_library(signals_in_jvm MODULE signals_in_jvm.c dividing_kernel.c)
  target_include_directories(signals_in_jvm SYSTEM PRIVATE ${CLEAT_OPENCL_INCLUDE})
  target_link_libraries(signals_in_jvm PRIVATE cleat)
  cleat_test_run(driver_signals_in_jvm
    COMMAND ${Java_JAVA_EXECUTABLE} --enable-native-access=ALL-UNNAMED ${CMAKE_CURRENT_SOURCE_DIR}/SignalsInJvm.java
            $<TARGET_FILE:signals_in_jvm>)
endif()

set(cases devices doctor)
# A sanitizer's runtime refuses to come after a preloaded library.
if(CLEAT_OCLGRIND AND CLEAT_OCLGRIND_ICD AND NOT CLEAT_SANITIZE)
  list(APPEND cases oclgrind)
endif()
foreach(case IN LISTS cases)
  cleat_test_run(driver_command_${case}
    COMMAND ${CMAKE_COMMAND} -DCASE=${case} -DCLEAT=$<TARGET_FILE:cleat_command> -DFAKES=${fakes}
            -DOCLGRIND=${CLEAT_OCLGRIND} -DOCLGRIND_ICD=${CLEAT_OCLGRIND_ICD}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/commands.cmake)
endforeach()
