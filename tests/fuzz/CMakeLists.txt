# scripts/fuzz sets this, and builds everything with Clang's coverage.
if(CUDAENV_FUZZ)
  add_executable(fuzz-parsers parsers.c)
  target_link_libraries(fuzz-parsers PRIVATE core embedded)
  add_dependencies(fuzz-parsers cudaenv-toml)
  target_link_options(fuzz-parsers PRIVATE -fsanitize=fuzzer -Wl,--no-gc-sections)
endif()
