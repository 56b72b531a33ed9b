include(${PROJECT_SOURCE_DIR}/cmake/PythonTests.cmake)

add_test(NAME python/flake8 COMMAND ${PEWTER_PYTHON} -m flake8 api python tests examples
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME python/mypy COMMAND ${PEWTER_PYTHON} -m mypy --cache-dir ${CMAKE_CURRENT_BINARY_DIR} python api
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# An interpreter that was built without a sanitizer cannot load a library that was built with one.
if(PEWTER_CPU AND NOT CMAKE_C_FLAGS_DEBUG MATCHES -fsanitize)
    pewter_add_python_test(python/package . ${PROJECT_SOURCE_DIR}/examples/python)
endif()
