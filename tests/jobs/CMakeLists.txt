# Every folder of jobs here is one test on each device. Its other files are their inputs.
include(${PROJECT_SOURCE_DIR}/cmake/Lavapipe.cmake)

# A job that needs what lavapipe lacks is listed as skipped, with the feature, and counted.
set(vulkan_options --device vulkan --skip-unsupported --repeat 1)

file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS folders)
    file(GLOB_RECURSE jobs CONFIGURE_DEPENDS ${folder}/*.yaml)
    if(NOT jobs)
        continue()
    endif()
    if(PEWTER_CPU)
        add_test(NAME jobs/${folder}/cpu COMMAND pewter run ${jobs})
        set(cpu_tests jobs/${folder}/cpu)
        # Without validation the machine code is different, and takes more short cuts.
        if(NOT folder STREQUAL validation)
            add_test(NAME jobs/${folder}/cpu/unvalidated COMMAND pewter run --no-validate ${jobs})
            list(APPEND cpu_tests jobs/${folder}/cpu/unvalidated)
        endif()
        set_tests_properties(${cpu_tests} PROPERTIES TIMEOUT 600
                             ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
    endif()
    list(FILTER jobs EXCLUDE REGEX "/render/lines.yaml$")
    # The shaders of the validation jobs leave their buffers, so they must be kept in bounds.
    if(folder STREQUAL validation)
        list(PREPEND jobs --validate)
    endif()
    add_test(NAME jobs/${folder}/vulkan COMMAND pewter run ${vulkan_options} ${jobs})
    pewter_run_on_lavapipe(jobs/${folder}/vulkan)
endforeach()

# Lavapipe loses the first pixel of a line that runs upwards. CTest lists this among those not run.
set(lines_test jobs/render/lines/vulkan/lavapipe-lacks-exact-line-ends)
add_test(NAME ${lines_test}
         COMMAND pewter run ${vulkan_options} ${CMAKE_CURRENT_SOURCE_DIR}/render/lines.yaml)
set_tests_properties(${lines_test} PROPERTIES DISABLED TRUE)
