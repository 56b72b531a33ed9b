include(${PROJECT_SOURCE_DIR}/cmake/PythonTests.cmake)

add_test(NAME python/flake8 COMMAND ${PEWTER_PYTHON} -m flake8 api bench python tests examples
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME python/mypy COMMAND ${PEWTER_PYTHON} -m mypy --cache-dir ${CMAKE_CURRENT_BINARY_DIR} python api bench
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(python/flake8 python/mypy PROPERTIES LABELS no-sanitize)

if(NOT PEWTER_CPU OR CMAKE_C_FLAGS_DEBUG MATCHES -fsanitize=thread OR CMAKE_C_FLAGS MATCHES fuzzer)
    return()
endif()
pewter_add_python_test(python/package . ${PROJECT_SOURCE_DIR}/examples/python)
pewter_add_python_test(python/arrays/vulkan test_arrays.py)
include(${PROJECT_SOURCE_DIR}/cmake/Lavapipe.cmake)
pewter_run_on_lavapipe(python/arrays/vulkan)

# Cases that were recorded on Apple's hardware, whose inputs and results come from formulas. The
# tests of pixel formats and texture files share their harness.
include(${PROJECT_SOURCE_DIR}/cmake/Engines.cmake)
set(recorded jobs/apple/values/cpu jobs/apple/values/cpu/interpreted jobs/apple/values/vulkan)
foreach(name IN LISTS recorded)
    pewter_add_python_test(${name} ../jobs/apple/values ../formats)
endforeach()
set_tests_properties(${recorded} PROPERTIES COST 10)
pewter_run_on_machine_code(jobs/apple/values/cpu)
set_property(TEST jobs/apple/values/cpu/interpreted APPEND PROPERTY ENVIRONMENT PEWTER_TIER=interpret)
pewter_run_on_lavapipe(jobs/apple/values/vulkan)

# The interpreter was built without AddressSanitizer, whose library must be loaded before any other,
# and with it that of C++, whose exceptions it intercepts. Python's objects then come from malloc,
# so that a read past a ctypes structure is seen. The interpreter itself leaks.
if(CMAKE_C_FLAGS_DEBUG MATCHES -fsanitize=address)
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
    set_property(TEST python/package python/arrays/vulkan ${recorded} APPEND PROPERTY ENVIRONMENT
                 LD_PRELOAD=${runtime}:libstdc++.so.6 PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0)
endif()
