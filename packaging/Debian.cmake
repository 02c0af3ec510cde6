# CPack runs this before it packs the installed files. It makes those of a .deb follow Debian's customs.
if(CPACK_GENERATOR STREQUAL DEB)
  set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
  execute_process(COMMAND gzip -9n ${share}/man/man1/cleat.1 COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${share}/doc/cleat/NOTICE notice)
  file(WRITE ${share}/doc/cleat/copyright "${notice}\n\nSee /usr/share/common-licenses/Apache-2.0 for Cleat's own terms.\n")
  file(REMOVE ${share}/doc/cleat/LICENSE ${share}/doc/cleat/NOTICE)
endif()
