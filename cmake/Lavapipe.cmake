# Tests of the Vulkan device run on lavapipe, under the validation layers.
include_guard()
include(${CMAKE_CURRENT_LIST_DIR}/PythonTests.cmake)

# Makes the test fail on any message from the layers, synchronisation checks included. A second
# argument is the manifest of another driver to use.
function(pewter_run_on_lavapipe name)
    file(GLOB driver /usr/share/vulkan/icd.d/lvp_icd*.json)
    if(ARGN)
        set(driver ${ARGN})
    endif()
    set_tests_properties(${name} PROPERTIES TIMEOUT 600
                         FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)|SYNC-HAZARD")
    # The driver and the layers keep memory until the process ends, so leaks are not looked for.
    # The tests' shaders run briefly, so lavapipe is told not to spend time on optimising them.
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
        ASAN_OPTIONS=detect_leaks=0
        GALLIVM_PERF=nopt
        PEWTER_TEST_DEVICE=vulkan
        VK_ICD_FILENAMES=${driver}
        VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
        VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
        XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
endfunction()

# Arguments are jobs and options of `pewter run`. It must skip those of the jobs that
# tests/vulkan/skipped_jobs.txt lists, and no others.
function(pewter_add_lavapipe_jobs name)
    add_test(NAME ${name} COMMAND ${PEWTER_PYTHON} -B ${PROJECT_SOURCE_DIR}/tests/vulkan/run_jobs.py
                                  $<TARGET_FILE:pewter> ${ARGN})
    pewter_run_on_lavapipe(${name})
endfunction()
