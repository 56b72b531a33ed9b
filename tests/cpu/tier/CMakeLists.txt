pewter_add_unit_tests(test_kit)

set_target_properties(cpu_tier_other_llvm_test PROPERTIES ENABLE_EXPORTS ON)

add_dependencies(threaded_tests cpu_tier_handover_test)
set_tests_properties(cpu/tier/handover_test PROPERTIES LABELS threads)

include(${PROJECT_SOURCE_DIR}/cmake/PythonTests.cmake)
pewter_add_python_test(cpu/tier/same_bits test_same_bits.py)
# It compiles every job, and the tests of tests/jobs then find the code in the cache. Those tests run
# the same jobs on both engines, so the sanitizers would see nothing more here.
set_tests_properties(cpu/tier/same_bits PROPERTIES COST 80 LABELS no-sanitize)
