# Tests of the Vulkan device run on lavapipe, under the validation layers.
include_guard()

# Makes the test fail on any message from the layers, synchronisation checks included.
function(pewter_run_on_lavapipe name)
    file(GLOB driver /usr/share/vulkan/icd.d/lvp_icd*.json)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600
                         FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)|SYNC-HAZARD")
    # The driver and the layers keep memory until the process ends, so leaks are not looked for.
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
        ASAN_OPTIONS=detect_leaks=0
        PEWTER_TEST_DEVICE=vulkan
        VK_ICD_FILENAMES=${driver}
        VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
        VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
        XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
endfunction()
