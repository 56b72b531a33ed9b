# Left to itself, the CPU device would interpret nearly every test and compile none.
include_guard()

# Makes a test that exists run on machine code, in a build that can generate it.
function(pewter_run_on_machine_code name)
    if(PEWTER_LLVM)
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION PEWTER_TIER=set:compile)
    endif()
endfunction()

# Adds NAME, which runs the command on machine code, and NAME/interpreted.
function(pewter_test_each_engine name)
    set(names ${name}/interpreted)
    if(PEWTER_LLVM)
        list(APPEND names ${name})
    endif()
    foreach(test IN LISTS names)
        add_test(NAME ${test} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
        set_tests_properties(${test} PROPERTIES TIMEOUT 600
                             ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
    endforeach()
    set_tests_properties(${name}/interpreted PROPERTIES
                         ENVIRONMENT_MODIFICATION PEWTER_TIER=set:interpret)
    pewter_run_on_machine_code(${name})
endfunction()
