# Every folder of jobs here is one test on each device. Its other files are their inputs.

file(GLOB LAVAPIPE_DRIVER /usr/share/vulkan/icd.d/lvp_icd*.json)

# A job that needs what lavapipe lacks is listed as skipped, with the feature, and counted.
set(vulkan_options --device vulkan --skip-unsupported --repeat 1)
# The driver and the layers keep memory until the process ends, so leaks are not looked for.
set(vulkan_environment
    ASAN_OPTIONS=detect_leaks=0
    VK_ICD_FILENAMES=${LAVAPIPE_DRIVER}
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)

set(devices vulkan)
if(PEWTER_CPU)
    list(PREPEND devices cpu)
endif()

file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS folders)
    foreach(device IN LISTS devices)
        file(GLOB_RECURSE jobs CONFIGURE_DEPENDS ${folder}/*.yaml)
        if(device STREQUAL vulkan)
            list(FILTER jobs EXCLUDE REGEX "/render/lines.yaml$")
        endif()
        if(jobs)
            add_test(NAME jobs/${folder}/${device} COMMAND pewter run ${${device}_options} ${jobs})
            set_tests_properties(jobs/${folder}/${device} PROPERTIES
                TIMEOUT 600
                FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)|SYNC-HAZARD"
                ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache;${${device}_environment}")
        endif()
    endforeach()
endforeach()

# Lavapipe loses the first pixel of a line that runs upwards. CTest lists this among those not run.
set(lines_test jobs/render/lines/vulkan/lavapipe-lacks-exact-line-ends)
add_test(NAME ${lines_test}
         COMMAND pewter run ${vulkan_options} ${CMAKE_CURRENT_SOURCE_DIR}/render/lines.yaml)
set_tests_properties(${lines_test} PROPERTIES DISABLED TRUE)
