# What is installed beside the programs, and CPack's settings. scripts/package drives both packages.
set(CUDAENV_BUNDLE "" CACHE PATH "A conda environment whose libraries the installation carries")

install(FILES LICENSE DESTINATION share/doc/cudaenv RENAME copyright)
install(FILES README.md DESTINATION share/doc/cudaenv)
install(DIRECTORY docs DESTINATION share/doc/cudaenv)

# Installs as share/`path` what cudaenv prints for the remaining arguments.
function(install_printed path)
  get_filename_component(folder share/${path} DIRECTORY)
  set(file ${PROJECT_BINARY_DIR}/share/${path})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_custom_command(TARGET cudaenv POST_BUILD COMMAND cudaenv ${ARGN} > ${file} VERBATIM)
  install(FILES ${file} DESTINATION ${folder})
endfunction()

install_printed(man/man1/cudaenv.1 __man)
install_printed(bash-completion/completions/cudaenv completions bash)
install_printed(fish/vendor_completions.d/cudaenv.fish completions fish)
# Debian's zsh looks in site-functions only below /usr/local.
install_printed(zsh/site-functions/_cudaenv completions zsh)
install_printed(zsh/vendor-completions/_cudaenv completions zsh)

set(CPACK_PACKAGE_CONTACT "The cudaenv authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Choose, switch and check CUDA, cuDNN, NCCL and GCC versions")
set(CPACK_PACKAGE_DESCRIPTION
    "cudaenv tells which versions work together on a machine, switches a shell
to them, and explains why a build or an import is broken.")
set(CPACK_STRIP_FILES ON)
# Whatever the builder's umask is, every user must be able to enter the package's folders.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

if(CUDAENV_BUNDLE)
  target_sources(cudaenv-fetch PRIVATE src/fetch/system_certificates.c)
  install(CODE "
    execute_process(
      COMMAND [[${PROJECT_SOURCE_DIR}/scripts/package-libraries]] [[${CUDAENV_BUNDLE}]]
              \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\"
      RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR \"cannot bundle the libraries\")
    endif()")
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME cudaenv-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
else()
  set(CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS g++)
endif()
include(CPack)
