# All but main(), so that tests can reach the parts.
add_library(cleat_cli STATIC
  buffer.c
  check.c
  devices.c
  doctor.c
  draft.c
  encoding.c
  input.c
  json.c
  lines.c
  match.c
  match/arguments.c
  match/colors.c
  match/count.c
  match/files.c
  match/packed.c
  match/printer.c
  match/search.c
  match/source.c
  match/words.c
  messages.c
  numbers/binary.c
  numbers/complaints.c
  numbers/decimal.c
  numbers/format.c
  numbers/keys.c
  numbers/layout.c
  numbers/nearest.c
  numbers/npy_header.c
  numbers/powers.c
  numbers/print.c
  numbers/scan.c
  numbers/shortest.c
  numbers/text_read.c
  numbers/text_write.c
  options.c
  output.c
  pack.c
  pack/arguments.c
  pack/dictionary.c
  pack/list.c
  pack/range.c
  pack/streams.c
  pipeline.c
  progress.c
  sort.c
  sort/batch.c
  sort/budget.c
  sort/merge.c
  sort/sorter.c
  sort/spill.c
  word_pile.c
  system_$<IF:$<PLATFORM_ID:Windows>,windows,posix>.c
)
target_include_directories(cleat_cli PUBLIC .)
target_include_directories(cleat_cli SYSTEM PRIVATE ${CLEAT_OPENCL_INCLUDE})
target_link_libraries(cleat_cli PUBLIC cleat_static Threads::Threads m)

add_executable(cleat_command main.c)
# On Windows a program has an import library too, which must not replace the DLL's.
set_target_properties(cleat_command PROPERTIES OUTPUT_NAME cleat ARCHIVE_OUTPUT_NAME cleat_command)
target_link_libraries(cleat_command PRIVATE cleat_cli)
