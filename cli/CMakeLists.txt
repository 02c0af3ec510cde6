# All but main(), so that tests can reach the parts.
add_library(cleat_cli STATIC
  devices.c
  messages.c
  options.c
  progress.c
)
target_include_directories(cleat_cli PUBLIC .)
target_link_libraries(cleat_cli PUBLIC cleat_static Threads::Threads m)

add_executable(cleat_command main.c)
set_target_properties(cleat_command PROPERTIES OUTPUT_NAME cleat)
target_link_libraries(cleat_command PRIVATE cleat_cli)
