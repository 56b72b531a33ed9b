if(NOT PEWTER_CPU)
    return()
endif()
pewter_add_unit_tests()

# The program that the manual shows.
set(manual ${PROJECT_SOURCE_DIR}/docs/api.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} page)
string(REGEX MATCH "```c([^`]*)```" listing "${page}")
file(CONFIGURE OUTPUT manual.c CONTENT "${CMAKE_MATCH_1}" @ONLY)
add_executable(api_manual ${CMAKE_CURRENT_BINARY_DIR}/manual.c)
target_link_libraries(api_manual PRIVATE pewter_core)
add_test(NAME api/manual COMMAND api_manual)
set_tests_properties(api/manual PROPERTIES PASS_REGULAR_EXPRESSION "^10 20 30"
                     ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)

# The same tests on lavapipe, under the validation layers. The driver and the layers keep memory
# until the process ends, so leaks are looked for on the CPU device alone.
file(GLOB lavapipe /usr/share/vulkan/icd.d/lvp_icd*.json)
set(environment
    PEWTER_TEST_DEVICE=vulkan
    ASAN_OPTIONS=detect_leaks=0
    VK_ICD_FILENAMES=${lavapipe}
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
foreach(name IN ITEMS resources_test commands_test threads_test)
    add_test(NAME api/${name}/vulkan COMMAND api_${name})
    set_tests_properties(api/${name}/vulkan PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}"
                         FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)|SYNC-HAZARD")
endforeach()
