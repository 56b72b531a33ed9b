if(NOT PEWTER_CPU)
    return()
endif()

pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
target_link_libraries(pewter_core PUBLIC PkgConfig::XXHASH)
# The disk cache tells builds of Pewter apart by this identifier.
target_link_options(pewter_core PUBLIC LINKER:--build-id)

if(PEWTER_LLVM)
    include(${PROJECT_SOURCE_DIR}/cmake/LLVM.cmake)
    pewter_add_sources(pewter_core EXCEPT "/without_llvm.c$")
    # Not linked. It gives the linter a command for the file.
    add_library(pewter_without_llvm OBJECT EXCLUDE_FROM_ALL jit/without_llvm.c)
    target_link_libraries(pewter_without_llvm PRIVATE pewter_core)
else()
    pewter_add_sources(pewter_core EXCEPT "/cpu/(codegen/.*|jit/.*|compute/kernel|raster/shaders/generate).c$")
    target_sources(pewter_core PRIVATE jit/cache.c jit/image.c jit/lookup.c jit/without_llvm.c)
endif()

# The interpreter's steps are plain loops for the C compiler to vectorise. Shaders never trap.
get_target_property(steps pewter_core SOURCES)
list(FILTER steps INCLUDE REGEX "/interpreter/.*_simd.c$")
set_property(SOURCE ${steps} TARGET_DIRECTORY pewter_core APPEND PROPERTY COMPILE_OPTIONS
             -fopenmp-simd -fno-trapping-math)
