pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(CGLM REQUIRED cglm)
find_package(assimp REQUIRED GLOBAL)
find_package(meshoptimizer REQUIRED GLOBAL)
pkg_check_modules(WEBP REQUIRED libwebp)
find_package(SDL2 REQUIRED GLOBAL)

pewter_add_sources(pewter_kits)
target_link_libraries(pewter_kits PRIVATE PkgConfig::JANSSON)
target_include_directories(pewter_kits SYSTEM PRIVATE ${CGLM_INCLUDE_DIRS} ${SDL2_INCLUDE_DIRS}
                                                      ${WEBP_INCLUDE_DIRS})

# These two, libwebp and SDL2 are opened when first used, since linking them would slow every start.
foreach(library IN ITEMS assimp::assimp meshoptimizer::meshoptimizer )
    string(REGEX REPLACE "::.*" "" name ${library})
    string(TOUPPER ${name} name)
    target_compile_definitions(pewter_kits PRIVATE
                               PEWTER_${name}_LIBRARY="$<TARGET_SONAME_FILE_NAME:${library}>")
endforeach()

add_subdirectory(renderer/shaders)
