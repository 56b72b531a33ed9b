# These shaders leave their buffers on purpose. The CPU device, with its reports off, shows that the
# expected values are the same there.
include(${PROJECT_SOURCE_DIR}/cmake/Lavapipe.cmake)

file(GLOB jobs CONFIGURE_DEPENDS *.yaml)
pewter_add_lavapipe_jobs(vulkan/bounds ${jobs})
if(PEWTER_CPU)
    # There an address names its buffer.
    list(FILTER jobs EXCLUDE REGEX "/other_buffers.yaml$")
    add_test(NAME vulkan/bounds/cpu COMMAND pewter run --no-validate ${jobs})
    set_tests_properties(vulkan/bounds/cpu PROPERTIES TIMEOUT 600
                         ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
endif()
