add_compile_definitions(PEWTER_LLVM=$<BOOL:${PEWTER_LLVM}>)
pewter_add_unit_tests(test_kit)
