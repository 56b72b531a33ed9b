pewter_add_unit_tests(ON_EACH_ENGINE)

include(${PROJECT_SOURCE_DIR}/cmake/PythonTests.cmake)
set(planted cpu/validation/planted_bugs)
pewter_add_python_test(${planted} test_planted_bugs.py -k "not oclgrind")
pewter_add_python_test(${planted}/interpreted test_planted_bugs.py -k "not oclgrind")
pewter_add_python_test(${planted}/oclgrind test_planted_bugs.py -k oclgrind)
set_tests_properties(${planted}/oclgrind PROPERTIES LABELS no-sanitize)
pewter_run_on_machine_code(${planted})
set_property(TEST ${planted}/interpreted APPEND PROPERTY ENVIRONMENT PEWTER_TIER=interpret)

pewter_add_python_test(cpu/validation/ownership test_ownership.py)
pewter_add_python_test(cpu/validation/shadow_memory test_shadow_memory.py)
