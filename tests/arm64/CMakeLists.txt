# The sample that CI runs of a cross build. Jobs must write what they write in the default build.
if(NOT CMAKE_CROSSCOMPILING)
    return()
endif()

set(jobs ${PROJECT_SOURCE_DIR}/tests/jobs)

# The further arguments are those of `pewter run`.
function(pewter_compare_with_native name tier)
    add_test(NAME arm64/${name}
             COMMAND ${PEWTER_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/compare.py ${PROJECT_SOURCE_DIR}/build/pewter
                     ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:pewter> -- ${ARGN})
    set(environment PEWTER_TIER=${tier} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests
                    XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
    set_tests_properties(arm64/${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

pewter_compare_with_native(interpreted interpret ${jobs})
if(PEWTER_LLVM)
    # LLVM is slow under emulation.
    set(sample apple/denormals apple/texture_writes compute/sort compute/wide_mask_across_rare_call
               render/blending render/interpolation textures/cubes)
    list(TRANSFORM sample REPLACE ".+" "${jobs}/\\0.yaml")
    pewter_compare_with_native(machine-code compile ${sample})
endif()

# What those and the tests of the Objective-C runtime need.
file(GLOB programs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/sdk/runtime/*_test.*)
list(TRANSFORM programs REPLACE ".*/([^/]+)\\..*" "sdk_runtime_\\1")
add_custom_target(arm64_sample)
add_dependencies(arm64_sample pewter ${programs})
