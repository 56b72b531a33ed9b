# The loader is opened at run time by volk, which comes as source. It keeps Vulkan's functions in
# variables with the functions' own names; these get a prefix, so that a program can link Pewter
# statically and still use Vulkan itself.
find_path(VOLK_FOLDER volk.c REQUIRED)
file(READ ${VOLK_FOLDER}/volk.h volk_header)
string(REGEX MATCHALL " (vk|volk)[A-Z][A-Za-z0-9]*" volk_names "${volk_header}")
list(REMOVE_DUPLICATES volk_names)
list(TRANSFORM volk_names REPLACE " (.+)" "#define \\1 pewter_\\1\n")
list(JOIN volk_names "" volk_prefixes)
file(CONFIGURE OUTPUT generated/volk_prefixes.h CONTENT "${volk_prefixes}")
target_include_directories(pewter_core SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

pewter_add_sources(pewter_core)
