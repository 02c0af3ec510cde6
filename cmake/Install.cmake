# What `cmake --install` puts in place, and the archives that CPack makes of it. Every file can be moved with its prefix.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(made ${PROJECT_BINARY_DIR}/packaging)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cleat)

install(TARGETS cleat cleat_static EXPORT cleat INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS cleat_command)
install(DIRECTORY include/cleat TYPE INCLUDE)
install(FILES README.md LICENSE ${packaging}/NOTICE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES ${packaging}/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME cleat)
set(CLEAT_INSTALL_ZSHDIR ${CMAKE_INSTALL_DATADIR}/zsh/site-functions CACHE STRING "Where zsh's completion goes")
install(FILES ${packaging}/completion.zsh DESTINATION ${CLEAT_INSTALL_ZSHDIR} RENAME _cleat)

# A program keeps working with every later release, whatever its number.
write_basic_package_version_file(${made}/cleat-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT cleat NAMESPACE cleat:: FILE cleat-targets.cmake DESTINATION ${package_folder})
install(FILES ${packaging}/cleat-config.cmake ${made}/cleat-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
get_target_property(private_libraries cleat_static LINK_LIBRARIES)
list(FILTER private_libraries EXCLUDE REGEX "::")
list(TRANSFORM private_libraries PREPEND -l)
list(JOIN private_libraries " " private_libraries)
configure_file(${packaging}/cleat.pc.in ${made}/cleat.pc @ONLY)
install(FILES ${made}/cleat.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The man page takes its options from the command's own help, so it needs a command that runs here.
if(UNIX AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR) AND NOT CLEAT_SANITIZE)
  add_custom_command(
    OUTPUT ${made}/cleat.1
    COMMAND ${CMAKE_COMMAND} "-DCLEAT=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:cleat_command>"
            -DVERSION=${PROJECT_VERSION} -DOUTPUT=${made}/cleat.1 -P ${packaging}/ManPage.cmake
    DEPENDS cleat_command ${packaging}/ManPage.cmake ${packaging}/cleat.1.in
    VERBATIM)
  add_custom_target(cleat_man_page ALL DEPENDS ${made}/cleat.1)
  install(FILES ${made}/cleat.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(top_level)
  string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_SYSTEM_NAME)
  set(CPACK_PACKAGE_CONTACT "The Cleat project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PRE_BUILD_SCRIPTS ${packaging}/Debian.cmake)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, opencl-c-headers")
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The C library, its headers, its manual and the command. They use a GPU through
OpenCL where there is one, and need no driver otherwise.")
  file(WRITE ${made}/triggers "activate-noawait ldconfig\n")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${made}/triggers)
  include(CPack)
endif()
