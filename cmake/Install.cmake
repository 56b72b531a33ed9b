# What `cmake --install` and CPack deliver: the libraries, the program, and the files that let
# other projects find them.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(templates ${CMAKE_CURRENT_LIST_DIR}/package)
set(generated ${PROJECT_BINARY_DIR}/package)
file(MAKE_DIRECTORY ${generated})

# The shared libraries. The kits call the core's public functions in libpewter, and take only their
# own hidden copy of src/base from its archive.
function(pewter_add_shared target file_name export_name archive)
    add_library(${target} SHARED ${templates}/exports.map)
    add_library(Pewter::${export_name} ALIAS ${target})
    target_link_libraries(${target} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,${archive}>)
    target_link_options(${target} PRIVATE LINKER:--version-script=${templates}/exports.map)
    target_include_directories(${target} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/pewter/compat>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/pewter/compat>)
    set_target_properties(${target} PROPERTIES
        LINKER_LANGUAGE C
        OUTPUT_NAME ${file_name}
        EXPORT_NAME ${export_name}
        VERSION ${PEWTER_ABI_VERSION}.${PROJECT_VERSION}
        SOVERSION ${PEWTER_ABI_VERSION})
    # A wheel holds no links, so it gets the file under the name that the loader asks for.
    install(FILES $<TARGET_FILE:${target}> DESTINATION pewter
            RENAME lib${file_name}.so.${PEWTER_ABI_VERSION} COMPONENT python EXCLUDE_FROM_ALL)
endfunction()

pewter_add_shared(pewter_shared pewter pewter pewter_core)
pewter_add_shared(pewter_kits_shared pewter-kits kits pewter_kits)
target_link_libraries(pewter_kits_shared PUBLIC pewter_shared)
target_link_options(pewter_kits_shared PRIVATE LINKER:--exclude-libs,$<TARGET_FILE_NAME:pewter_core>)
set_target_properties(pewter_kits_shared PROPERTIES INSTALL_RPATH $ORIGIN)

# The static libraries. Each is one object in which only the public names stay global, so that
# internal ones cannot clash with a program's. That of the kits therefore includes the core.
function(pewter_add_static file_name)
    set(object ${generated}/${file_name}.o)
    set(archive ${generated}/lib${file_name}.a)
    list(TRANSFORM ARGN REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE parts)
    add_custom_command(
        OUTPUT ${archive}
        COMMAND ${CMAKE_LINKER} -r -S -o ${object} --whole-archive ${parts}
        COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=pw_* ${object}
        COMMAND ${CMAKE_AR} rcs ${archive} ${object}
        DEPENDS ${ARGN}
        VERBATIM)
    add_custom_target(${file_name}_static ALL DEPENDS ${archive})
    install(FILES ${archive} TYPE LIB)
endfunction()

pewter_add_static(pewter pewter_core)
pewter_add_static(pewter-kits pewter_kits pewter_core)

set_target_properties(pewter PROPERTIES EXPORT_NAME program)
install(TARGETS pewter pewter_shared pewter_kits_shared EXPORT PewterTargets)
install(DIRECTORY include/pewter TYPE INCLUDE)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/pewter)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/pewter)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/pewter RENAME copyright)
install(FILES docs/job.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/pewter)

# These libraries are compiled in from their headers, so their notices go wherever Pewter does.
foreach(package IN ITEMS libcglm-dev libvulkan-volk-dev)
    set(notice FILES /usr/share/doc/${package}/copyright RENAME ${package} OPTIONAL)
    install(${notice} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/pewter/licenses)
    install(${notice} DESTINATION pewter/licenses COMPONENT python EXCLUDE_FROM_ALL)
endforeach()

# The program prints its own manual page and completions.
function(pewter_install_generated kind destination name)
    add_custom_command(OUTPUT ${generated}/${kind} DEPENDS pewter
                       COMMAND pewter generate ${kind} > ${generated}/${kind})
    add_custom_target(pewter_${kind} ALL DEPENDS ${generated}/${kind})
    install(FILES ${generated}/${kind} DESTINATION ${destination} RENAME ${name})
endfunction()

pewter_install_generated(man ${CMAKE_INSTALL_MANDIR}/man1 pewter.1)
pewter_install_generated(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions pewter)
pewter_install_generated(zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _pewter)
pewter_install_generated(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d pewter.fish)

# The CMake package and the pkg-config files find the rest from where they are, so that an
# installation can be moved.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Pewter)
install(EXPORT PewterTargets NAMESPACE Pewter:: DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/PewterConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${templates}/PewterConfig.cmake ${generated}/PewterConfigVersion.cmake
        DESTINATION ${package_folder})

get_directory_property(openexr DIRECTORY src/image DEFINITION OPENEXR_LINK_LIBRARIES)
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(name IN ITEMS pewter pewter-kits)
    configure_file(${templates}/${name}.pc.in ${generated}/${name}.pc @ONLY)
    install(FILES ${generated}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

# The Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME pewter)
set(CPACK_PACKAGE_CONTACT "The Pewter project")
set(CPACK_PACKAGE_DESCRIPTION "Compiles unmodified .metal files, and runs them on any CPU or Vulkan GPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-19 | clang-20 | clang-21 | clang-22 | clang (>= 1:19)")
get_directory_property(llvm_library DIRECTORY src/cpu DEFINITION llvm_library)
get_filename_component(llvm_soname "${llvm_library}" NAME)
set(CPACK_PROJECT_CONFIG_FILE ${generated}/DebianDependencies.cmake)
configure_file(${templates}/DebianDependencies.cmake.in ${CPACK_PROJECT_CONFIG_FILE}.in @ONLY)
file(GENERATE OUTPUT ${CPACK_PROJECT_CONFIG_FILE} INPUT ${CPACK_PROJECT_CONFIG_FILE}.in)
set(CPACK_POST_BUILD_SCRIPTS ${templates}/DebianInstalledSize.cmake)
include(CPack)
