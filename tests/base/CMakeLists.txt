foreach(name accessor cpu error memory threads tuning)
  cleat_test(${name} ${name}_test.c)
endforeach()
