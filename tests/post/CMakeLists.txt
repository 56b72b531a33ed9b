pewter_add_unit_tests(test_kit)

include(${PROJECT_SOURCE_DIR}/cmake/Lavapipe.cmake)
add_test(NAME post/effects_test/vulkan COMMAND post_effects_test)
pewter_run_on_lavapipe(post/effects_test/vulkan)
