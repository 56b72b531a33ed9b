# Two properties of a test keep the suite short:
# - A test that takes 10 seconds or more has about that number as its COST. CTest starts those first,
#   so that no processor idles while one of them ends the run.
# - The label `no-sanitize` leaves a test out of the `sanitize` preset. It is for tests that run none
#   of Pewter's compiled code, or only what other tests run under the sanitizers.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
include(${PROJECT_SOURCE_DIR}/cmake/Engines.cmake)

# Makes a cmocka program of every *_test.c in the current folder. Its other C files are helpers
# that all of them share. Arguments are further libraries to link. Tests run in their source
# folder, and TEST_SCRATCH_DIRECTORY is theirs to write in. With ON_EACH_ENGINE, they run on both
# engines of the CPU device.
function(pewter_add_unit_tests)
    cmake_parse_arguments(PARSE_ARGV 0 argument ON_EACH_ENGINE "" "")
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
    string(REPLACE "/" "_" prefix ${folder})
    file(GLOB programs CONFIGURE_DEPENDS *_test.c)
    file(GLOB helpers CONFIGURE_DEPENDS *.c)
    list(FILTER helpers EXCLUDE REGEX "_test.c$")
    add_compile_definitions(TEST_SCRATCH_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}")
    include_directories(${PROJECT_SOURCE_DIR}/tests)
    set(libraries ${argument_UNPARSED_ARGUMENTS} pewter_core PkgConfig::CMOCKA)
    if(helpers)
        add_library(${prefix}_helpers STATIC ${helpers})
        target_link_libraries(${prefix}_helpers PUBLIC ${libraries})
        set(libraries ${prefix}_helpers)
    endif()
    foreach(program IN LISTS programs)
        get_filename_component(name ${program} NAME_WE)
        add_executable(${prefix}_${name} ${program})
        target_link_libraries(${prefix}_${name} PRIVATE ${libraries})
        if(argument_ON_EACH_ENGINE)
            pewter_test_each_engine(${folder}/${name} ${prefix}_${name})
            continue()
        endif()
        add_test(NAME ${folder}/${name} COMMAND ${prefix}_${name}
                 WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
        set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 600
                             ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
    endforeach()
endfunction()

# Every folder with a CMakeLists.txt, at any depth, is a group of tests.
file(GLOB_RECURSE groups CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CMakeLists.txt)
list(REMOVE_ITEM groups CMakeLists.txt)
if(NOT PEWTER_CPU)
    list(FILTER groups EXCLUDE REGEX "^cpu/")
elseif(NOT PEWTER_LLVM)
    list(FILTER groups EXCLUDE REGEX "^cpu/(jit|tier)/")
endif()
foreach(group IN LISTS groups)
    get_filename_component(folder ${group} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
