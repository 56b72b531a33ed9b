include(${PROJECT_SOURCE_DIR}/cmake/PythonTests.cmake)

if(PEWTER_CPU AND TARGET pewter_sdk)
    foreach(name IN ITEMS compilers cmake examples metal python simd)
        pewter_add_python_test(sdk/tools/${name} test_${name}.py)
    endforeach()
endif()
