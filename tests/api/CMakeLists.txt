if(NOT PEWTER_CPU)
    return()
endif()
pewter_add_unit_tests()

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
