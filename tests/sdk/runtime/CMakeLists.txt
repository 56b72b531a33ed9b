# Programs that use the runtime, Foundation and dispatch. Clang compiles them, and the project's own
# compiler links them, which brings in the preset's sanitizers. Those named *_manual_test.* are
# compiled without ARC.
if(NOT TARGET pewter_sdk)
    return()
endif()
find_program(PEWTER_TEST_CLANG NAMES clang-19 clang-20 clang-21 clang-22)

file(GLOB programs CONFIGURE_DEPENDS *_test.m *_test.mm *_test.cpp)
foreach(program IN LISTS programs)
    get_filename_component(name ${program} NAME_WE)
    set(test sdk/runtime/${name})
    if(NOT PEWTER_TEST_CLANG)
        add_test(NAME ${test} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: Clang 19 or later is not installed")
        set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
        continue()
    endif()
    set(flags -O1 -g -fPIE -Wall -Werror)
    if(NOT program MATCHES "(_manual_test\\.m|\\.cpp)$")
        list(APPEND flags -fobjc-arc -fobjc-arc-exceptions)
    endif()
    add_custom_command(
        OUTPUT ${name}.o
        COMMAND ${PROJECT_BINARY_DIR}/sdk/bin/clang ${flags} -MD -MF ${name}.d -c ${program} -o ${name}.o
        DEPENDS ${program} pewter pewter_generate_sdk
        DEPFILE ${name}.d
        VERBATIM)
    add_executable(sdk_runtime_${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    set_target_properties(sdk_runtime_${name} PROPERTIES LINKER_LANGUAGE C)
    target_link_libraries(sdk_runtime_${name} PRIVATE pewter_sdk stdc++ m)
    add_test(NAME ${test} COMMAND sdk_runtime_${name})
    set_tests_properties(${test} PROPERTIES TIMEOUT 600)
endforeach()
