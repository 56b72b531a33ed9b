pkg_check_modules(SPIRV_TOOLS REQUIRED IMPORTED_TARGET SPIRV-Tools)
pewter_add_unit_tests(PkgConfig::SPIRV_TOOLS stdc++)
