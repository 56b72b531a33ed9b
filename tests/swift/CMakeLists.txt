include(${PROJECT_SOURCE_DIR}/cmake/PythonTests.cmake)

pewter_add_python_test(swift/generator test_generator.py)
set_tests_properties(swift/generator PROPERTIES LABELS no-sanitize)
foreach(name IN ITEMS guide package tools)
    if(PEWTER_CPU AND TARGET pewter_swift_modules)
        pewter_add_python_test(swift/${name} test_${name}.py)
        set_tests_properties(swift/${name} PROPERTIES COST 20)
    else()
        add_test(NAME swift/${name}
                 COMMAND ${CMAKE_COMMAND} -E echo "Skipped: it needs Swift, PEWTER_SWIFT and the CPU device")
        set_tests_properties(swift/${name} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
    endif()
endforeach()
