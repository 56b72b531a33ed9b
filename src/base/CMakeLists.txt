pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
pewter_add_sources(pewter_core)
target_link_libraries(pewter_core PUBLIC PkgConfig::XXHASH)
