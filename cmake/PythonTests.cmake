# Tests that pytest runs, against the program and the libraries of this build.
include_guard()

# The distribution's interpreter, which is the one that its packages are installed for.
find_program(PEWTER_PYTHON python3 HINTS /usr/bin REQUIRED)

# Arguments are test files and folders. Nothing is written in the source tree.
function(pewter_add_python_test name)
    add_test(NAME ${name} COMMAND ${PEWTER_PYTHON} -B -m pytest -q -p no:cacheprovider ${ARGN}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set(environment PEWTER_BUILD_DIR=${PROJECT_BINARY_DIR} PEWTER_LIBRARY_DIR=${PROJECT_BINARY_DIR}
                    PYTHONPATH=${PROJECT_SOURCE_DIR}/python:${PROJECT_SOURCE_DIR}/tests
                    XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()
