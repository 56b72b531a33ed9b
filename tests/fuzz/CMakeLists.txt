# Each NAME_fuzzer.c is a libFuzzer target in the `fuzz` preset, and in every build a test that
# replays the inputs in cases/NAME. scripts/fuzz runs one.
pkg_check_modules(SPIRV_TOOLS REQUIRED IMPORTED_TARGET SPIRV-Tools)
target_link_libraries(PkgConfig::SPIRV_TOOLS INTERFACE stdc++)

set(targets preprocessor compiler recovery lsp library command_line cube npy image texture_file gltf
            draco mesh_file ir_text)
if(TARGET pewter_sdk)
    list(APPEND targets frameworks)
endif()
if(PEWTER_CPU)
    list(APPEND targets cpu_codegen job)
endif()

foreach(name IN LISTS targets)
    add_executable(fuzz_${name} ${name}_fuzzer.c)
    target_link_libraries(fuzz_${name} PRIVATE pewter_kits)
    if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${name} PRIVATE replay.c)
    endif()
    file(GLOB cases CONFIGURE_DEPENDS cases/${name}/*)
    # Targets write files in the current folder.
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
    file(MAKE_DIRECTORY ${folder})
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${cases} WORKING_DIRECTORY ${folder})
    set_tests_properties(fuzz/${name} PROPERTIES TIMEOUT 600 ENVIRONMENT PEWTER_CACHE=off)
endforeach()
target_link_libraries(fuzz_compiler PRIVATE PkgConfig::SPIRV_TOOLS)
target_link_libraries(fuzz_lsp PRIVATE pewter_lsp)

# The program's own objects, with its `main` under another name.
set(main ${PROJECT_SOURCE_DIR}/src/cli/main.c)
set_source_files_properties(${main} PROPERTIES COMPILE_OPTIONS "-Dmain=unused_main;-Wno-missing-prototypes")
target_sources(fuzz_command_line PRIVATE ${main} $<TARGET_OBJECTS:cli_shaders>
               "$<FILTER:$<TARGET_OBJECTS:pewter>,EXCLUDE,/main.c.o$>")
target_link_libraries(fuzz_command_line PRIVATE $<TARGET_PROPERTY:pewter,LINK_LIBRARIES>)

# The frameworks' objects, since their library hides the functions that this target wraps.
if(TARGET pewter_sdk)
    target_sources(fuzz_frameworks PRIVATE $<TARGET_OBJECTS:pewter_sdk>)
    add_dependencies(fuzz_frameworks pewter_sdk)
    target_include_directories(fuzz_frameworks PRIVATE $<TARGET_PROPERTY:pewter_sdk,INCLUDE_DIRECTORIES>)
    target_link_libraries(fuzz_frameworks PRIVATE stdc++ PkgConfig::JANSSON)
    foreach(symbol IN ITEMS objc_exception_throw sdk_unsupported metal_refuse find_resource)
        target_link_options(fuzz_frameworks PRIVATE LINKER:--wrap=${symbol})
    endforeach()
endif()
