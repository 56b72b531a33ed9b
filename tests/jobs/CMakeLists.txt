# Every folder of jobs here is one test on each device. Its other files are their inputs.

set(PEWTER_TEST_VULKAN OFF CACHE BOOL "Also run the jobs on lavapipe, under the validation layers")
file(GLOB LAVAPIPE_DRIVER /usr/share/vulkan/icd.d/lvp_icd*.json)

# A job that needs what lavapipe lacks is listed as skipped, with the feature, and counted.
set(vulkan_options --device vulkan --skip-unsupported --repeat 1)
set(vulkan_environment
    VK_ICD_FILENAMES=${LAVAPIPE_DRIVER}
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)

set(devices "")
if(PEWTER_CPU)
    list(APPEND devices cpu)
endif()
if(PEWTER_TEST_VULKAN)
    list(APPEND devices vulkan)
endif()

file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS folders)
    file(GLOB_RECURSE jobs CONFIGURE_DEPENDS ${folder}/*.yaml)
    foreach(device IN LISTS devices)
        if(jobs)
            add_test(NAME jobs/${folder}/${device} COMMAND pewter run ${${device}_options} ${jobs})
            set_tests_properties(jobs/${folder}/${device} PROPERTIES
                TIMEOUT 600
                FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)|SYNC-HAZARD"
                ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache;${${device}_environment}")
        endif()
    endforeach()
endforeach()
