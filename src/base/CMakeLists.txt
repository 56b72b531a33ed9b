pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
pewter_add_sources(pewter_core)
target_link_libraries(pewter_core PUBLIC PkgConfig::XXHASH)

include(${PROJECT_SOURCE_DIR}/cmake/Generator.cmake)
pewter_generate(pewter_core names base/enum_names.h api/enum_tables.h)
target_include_directories(pewter_core PRIVATE ${PROJECT_BINARY_DIR}/generated)
