# Programs that use the runtime, Foundation and dispatch. Those named *_manual_test.* are compiled
# without ARC.
include(${PROJECT_SOURCE_DIR}/cmake/SdkPrograms.cmake)

file(GLOB programs CONFIGURE_DEPENDS *_test.m *_test.mm *_test.cpp)
foreach(program IN LISTS programs)
    get_filename_component(name ${program} NAME_WE)
    set(flags "")
    if(name MATCHES "_manual_test$")
        set(flags -fno-objc-arc)
    endif()
    pewter_add_sdk_program(sdk_runtime_${name} ${program} ${flags})
    pewter_add_sdk_test(sdk/runtime/${name} sdk_runtime_${name})
endforeach()
