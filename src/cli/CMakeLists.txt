add_executable(pewter)
pewter_add_sources(pewter)
target_link_libraries(pewter PRIVATE pewter_kits PkgConfig::JANSSON)
set_target_properties(pewter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
