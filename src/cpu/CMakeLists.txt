if(NOT PEWTER_CPU)
    return()
endif()

# LLVM changes its intrinsics and its code between versions, so only those that have passed the
# tests are accepted. The first that is installed is used.
set(llvm_versions 19 22 21 20 18 17)
list(TRANSFORM llvm_versions PREPEND llvm-config- OUTPUT_VARIABLE llvm_config_names)
find_program(LLVM_CONFIG NAMES ${llvm_config_names} llvm-config REQUIRED)
function(ask_llvm_config variable)
    execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} ${answer} PARENT_SCOPE)
endfunction()
ask_llvm_config(llvm_version --version)
ask_llvm_config(llvm_headers --includedir)
ask_llvm_config(llvm_library --link-shared --libfiles)
string(REGEX MATCH "^[0-9]+" llvm_major_version ${llvm_version})
if(NOT llvm_major_version IN_LIST llvm_versions)
    list(SORT llvm_versions)
    list(JOIN llvm_versions ", " known)
    message(FATAL_ERROR "The CPU device is known to work with LLVM ${known}, but ${LLVM_CONFIG} is "
                        "${llvm_version}. Name another with -DLLVM_CONFIG=PATH, or build without "
                        "the CPU device with -DPEWTER_CPU=OFF.")
endif()

# LLVM is opened at run time, not linked. Its real path is there without the development package.
file(REAL_PATH ${llvm_library} llvm_library)
target_compile_definitions(pewter_core PRIVATE PEWTER_LLVM_LIBRARY="${llvm_library}")
target_include_directories(pewter_core SYSTEM PUBLIC ${llvm_headers})

pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
target_link_libraries(pewter_core PUBLIC PkgConfig::XXHASH)
# The disk cache tells builds of Pewter apart by this identifier.
target_link_options(pewter_core PUBLIC LINKER:--build-id)

pewter_add_sources(pewter_core)
