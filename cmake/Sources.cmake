# How a folder adds its files to a target.

set(PEWTER_FLAGS_avx2 -mavx2 -mfma -mf16c -mbmi -mbmi2 -mlzcnt -mpopcnt)
set(PEWTER_FLAGS_avx512 ${PEWTER_FLAGS_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
set(PEWTER_SIMD_VARIANT_FLAGS "" CACHE STRING "Further flags for code above the baseline")

# Compiles `source` again for each instruction set above the baseline: see src/cpu/isa.h.
function(pewter_add_simd_variants target source)
    file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    foreach(isa IN ITEMS avx2 avx512)
        set(variant ${CMAKE_CURRENT_BINARY_DIR}/${isa}/${name})
        file(RELATIVE_PATH included ${PROJECT_SOURCE_DIR}/src ${source})
        file(CONFIGURE OUTPUT ${variant}
             CONTENT "#define CPU_SIMD_ISA ${isa}\n#include <${included}>\n")
        target_sources(${target} PRIVATE ${variant})
        set(flags ${PEWTER_FLAGS_${isa}} ${PEWTER_SIMD_VARIANT_FLAGS})
        set_source_files_properties(${variant} TARGET_DIRECTORY ${target}
                                    PROPERTIES COMPILE_OPTIONS "${flags}")
    endforeach()
endfunction()

# Adds every C file in and below the current folder to `target`, but for those that match the
# regular expressions after EXCEPT.
function(pewter_add_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 argument "" "" EXCEPT)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    foreach(pattern IN LISTS argument_EXCEPT)
        list(FILTER sources EXCLUDE REGEX ${pattern})
    endforeach()
    target_sources(${target} PRIVATE ${sources})
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        list(FILTER sources INCLUDE REGEX "_simd\\.c$")
        foreach(source IN LISTS sources)
            pewter_add_simd_variants(${target} ${source})
        endforeach()
    endif()
endfunction()

# Compiles the files that match the patterns into `target`, as
#     const struct embedded_file <symbol>[];
# (see base/embedded.h), each named by its path from the current folder.
function(pewter_embed target symbol)
    file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
    list(FILTER names EXCLUDE REGEX "CMakeLists.txt$")
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DOUTPUT=${output} "-DNAMES=${names}" -P ${script}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        DEPENDS ${names} ${script}
        VERBATIM)
    add_library(${symbol} OBJECT ${output})
    target_include_directories(${symbol} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${symbol}>)
endfunction()
