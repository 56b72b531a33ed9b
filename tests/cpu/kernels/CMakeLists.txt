add_compile_definitions(PEWTER_LLVM=$<BOOL:${PEWTER_LLVM}>)
pewter_add_unit_tests(test_kit)
set_tests_properties(cpu/kernels/kernels_test PROPERTIES COST 60)
