pewter_add_unit_tests(ON_EACH_ENGINE test_kit)

include(${PROJECT_SOURCE_DIR}/cmake/Lavapipe.cmake)
foreach(name IN ITEMS accuracy_test integer_test rounding_test)
    add_test(NAME stdlib/${name}/vulkan COMMAND stdlib_${name})
    pewter_run_on_lavapipe(stdlib/${name}/vulkan)
endforeach()
