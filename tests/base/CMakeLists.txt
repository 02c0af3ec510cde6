foreach(name accessor cpu error memory threads)
  cleat_test(${name} ${name}_test.c)
endforeach()
