# How a folder adds its files to a target.

set(PEWTER_FLAGS_avx2 -mavx2 -mfma -mf16c -mbmi -mbmi2 -mlzcnt -mpopcnt)
set(PEWTER_FLAGS_avx512 ${PEWTER_FLAGS_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
set(PEWTER_SIMD_VARIANT_FLAGS "" CACHE STRING "Further flags for code above the baseline")

# Each instruction set adds about a sixth to the time of a build, so a build can leave the higher
# ones out. "native" leaves out AVX-512 unless this machine has it.
set(PEWTER_HIGHEST_ISA avx512 CACHE STRING "On x86-64: avx512, avx2, baseline or native")
set(highest_isa ${PEWTER_HIGHEST_ISA})
if(highest_isa STREQUAL native)
    file(STRINGS /proc/cpuinfo has_avx512 REGEX " avx512f " LIMIT_COUNT 1)
    set(highest_isa avx2)
    if(has_avx512)
        set(highest_isa avx512)
    endif()
endif()
if(highest_isa STREQUAL avx512)
    set(PEWTER_SIMD_VARIANTS avx2 avx512)
elseif(highest_isa STREQUAL avx2)
    set(PEWTER_SIMD_VARIANTS avx2)
    add_compile_definitions(CPU_WITHOUT_AVX512)
elseif(highest_isa STREQUAL baseline)
    set(PEWTER_SIMD_VARIANTS "")
    add_compile_definitions(CPU_WITHOUT_AVX2)
else()
    message(FATAL_ERROR "PEWTER_HIGHEST_ISA is '${highest_isa}'; set it to avx512, avx2, baseline or native")
endif()

# Compiles `source` again for each instruction set above the baseline: see src/cpu/isa.h.
function(pewter_add_simd_variants target source)
    file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    foreach(isa IN LISTS PEWTER_SIMD_VARIANTS)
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
