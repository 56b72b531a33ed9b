pewter_add_unit_tests(test_kit)

set_target_properties(cpu_tier_other_llvm_test PROPERTIES ENABLE_EXPORTS ON)

add_dependencies(threaded_tests cpu_tier_handover_test)
set_tests_properties(cpu/tier/handover_test PROPERTIES LABELS threads)

include(${PROJECT_SOURCE_DIR}/cmake/PythonTests.cmake)
pewter_add_python_test(cpu/tier/same_bits test_same_bits.py)
