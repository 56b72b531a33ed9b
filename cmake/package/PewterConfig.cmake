# find_package(Pewter) gives the libraries Pewter::pewter and Pewter::kits, the executable
# Pewter::program, and pewter_add_test.
include("${CMAKE_CURRENT_LIST_DIR}/PewterTargets.cmake")

# pewter_add_test(JOB... [OPTIONS ARGUMENT...])
#
# Makes a test of each job file or folder of them, named by the path as given. OPTIONS go to
# `pewter run`. A job that the device cannot run counts as skipped.
function(pewter_add_test)
    cmake_parse_arguments(PARSE_ARGV 0 given "" "" OPTIONS)
    foreach(job IN LISTS given_UNPARSED_ARGUMENTS)
        get_filename_component(path "${job}" ABSOLUTE)
        add_test(NAME "${job}" COMMAND Pewter::program run ${given_OPTIONS} "${path}")
        set_tests_properties("${job}" PROPERTIES SKIP_RETURN_CODE 3)
    endforeach()
endfunction()
