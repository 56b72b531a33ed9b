# Finds the LLVM with which the CPU device generates machine code.

# LLVM changes its intrinsics and its code between versions, so only those that have passed the
# tests are accepted. The first that is installed is used.
set(llvm_versions 19 22 21 20 18 17)
set(llvm_range "17 to 22")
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
    message(FATAL_ERROR "The CPU device is known to work with LLVM ${llvm_range}, but ${LLVM_CONFIG} is "
                        "${llvm_version}. Name another with -DLLVM_CONFIG=PATH, or build with "
                        "only the interpreter with -DPEWTER_LLVM=OFF.")
endif()

# LLVM is opened at run time, not linked. Its real path is there without the development package.
file(REAL_PATH ${llvm_library} llvm_library)
if(CMAKE_CROSSCOMPILING)
    # The headers of LLVM's C API serve any processor, and the target's library has the same name.
    cmake_path(GET llvm_library FILENAME llvm_library)
    find_library(LLVM_TARGET_LIBRARY ${llvm_library} REQUIRED)
    string(REPLACE "${CMAKE_SYSROOT}" "" llvm_library ${LLVM_TARGET_LIBRARY})
endif()
target_compile_definitions(pewter_core PRIVATE PEWTER_LLVM_LIBRARY="${llvm_library}")

# If that file is not there when Pewter runs, src/cpu/jit/llvm_library.c looks for these in order.
list(PREPEND llvm_versions ${llvm_major_version})
list(REMOVE_DUPLICATES llvm_versions)
list(JOIN llvm_versions "," llvm_search_order)
set_property(SOURCE jit/llvm.c jit/llvm_library.c TARGET_DIRECTORY pewter_core APPEND
             PROPERTY COMPILE_DEFINITIONS PEWTER_LLVM_VERSIONS=${llvm_search_order}
                                          PEWTER_LLVM_RANGE="${llvm_range}")
target_include_directories(pewter_core SYSTEM PUBLIC ${llvm_headers})
