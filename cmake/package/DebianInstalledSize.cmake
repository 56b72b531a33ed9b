# CPack runs this on the .deb that it has made. Its own Installed-Size counts each symbolic link as
# a copy of the target, and the SDK's tools are all links to the program. So the size is measured
# again, in KiB as Debian's policy asks.
function(run)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
    set(output "${output}" PARENT_SCOPE)
endfunction()

list(FILTER CPACK_PACKAGE_FILES INCLUDE REGEX "[.]deb$")
foreach(package IN LISTS CPACK_PACKAGE_FILES)
    set(tree ${package}.unpacked)
    file(REMOVE_RECURSE ${tree})
    run(dpkg-deb --raw-extract ${package} ${tree})
    run(du --summarize --apparent-size --block-size=1024 --exclude=DEBIAN ${tree})
    string(REGEX MATCH "^[0-9]+" size "${output}")
    file(READ ${tree}/DEBIAN/control control)
    string(REGEX REPLACE "\nInstalled-Size: [0-9]+" "\nInstalled-Size: ${size}" control "${control}")
    file(WRITE ${tree}/DEBIAN/control "${control}")
    run(dpkg-deb --root-owner-group -Zgzip --build ${tree} ${package})
    file(REMOVE_RECURSE ${tree})
endforeach()
