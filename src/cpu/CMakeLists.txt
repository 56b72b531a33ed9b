if(NOT PEWTER_CPU)
    return()
endif()

find_program(LLVM_CONFIG NAMES llvm-config-19 llvm-config-20 llvm-config-18 llvm-config-17
                               llvm-config REQUIRED)
function(ask_llvm_config variable)
    execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} ${answer} PARENT_SCOPE)
endfunction()
ask_llvm_config(llvm_version --version)
ask_llvm_config(llvm_headers --includedir)
ask_llvm_config(llvm_library --link-shared --libfiles)
if(llvm_version VERSION_LESS 17)
    message(FATAL_ERROR "The CPU device needs LLVM 17 or later, not ${llvm_version}")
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
