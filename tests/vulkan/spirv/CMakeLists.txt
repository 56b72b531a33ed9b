pkg_check_modules(SPIRV_TOOLS REQUIRED IMPORTED_TARGET SPIRV-Tools)
# The validator is a static C++ library.
target_link_libraries(PkgConfig::SPIRV_TOOLS INTERFACE stdc++)
pewter_add_unit_tests(PkgConfig::SPIRV_TOOLS)
