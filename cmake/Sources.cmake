# How a folder adds its files to a target.

# Adds every C file in and below the current folder to `target`.
function(pewter_add_sources target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    target_sources(${target} PRIVATE ${sources})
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
