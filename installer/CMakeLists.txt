# The component "library" is all that a C++ program needs.
set(cmake_files ${CMAKE_INSTALL_LIBDIR}/cmake/Ocellus)
install(TARGETS ocellus-worker DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/ocellus COMPONENT library)
install(TARGETS ocellus-library EXPORT Ocellus
    LIBRARY COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../engine/api/include/ocellus TYPE INCLUDE COMPONENT library)
install(EXPORT Ocellus NAMESPACE Ocellus:: FILE OcellusConfig.cmake DESTINATION ${cmake_files} COMPONENT library)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(OcellusConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/OcellusConfigVersion.cmake DESTINATION ${cmake_files} COMPONENT library)
if(NOT OCELLUS_BUILD_PROGRAMS)
    return()
endif()

set(share ${CMAKE_INSTALL_DATADIR})
set(doc ${share}/doc/ocellus)
set(resources ${PROJECT_SOURCE_DIR}/resources)
# Debian wants an address. This one is reserved for having no mailbox; a distributor gives their own.
set(CPACK_PACKAGE_CONTACT "The Ocellus contributors <nobody@ocellus.invalid>" CACHE STRING "Who maintains the package")

install(TARGETS ocellus ocellus-cli)
install(FILES ${resources}/ocellus.desktop DESTINATION ${share}/applications)
install(FILES ${resources}/icons/ocellus.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES ${resources}/ocellus-mime.xml DESTINATION ${share}/mime/packages RENAME ocellus.xml)
install(FILES ${resources}/org.ocellus.Ocellus.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md DESTINATION ${doc})
install(DIRECTORY ../docs ${resources}/examples DESTINATION ${doc} PATTERN .clang-format EXCLUDE)
install(DIRECTORY ../engine/api/example/ DESTINATION ${doc}/examples/library)

foreach(program ocellus ocellus-cli)
    install(FILES completion.bash DESTINATION ${share}/bash-completion/completions RENAME ${program})
    # Each program writes its own page, from the options that it declares.
    set(page ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz)
    install(CODE "execute_process(COMMAND \"$<TARGET_FILE:${program}>\" --man-page COMMAND gzip -9n
                                  OUTPUT_FILE \"${page}\" COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()

file(READ ../LICENSE licence)
configure_file(copyright.in copyright @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/copyright DESTINATION ${doc})
foreach(package libcereal-dev libcli11-dev nlohmann-json3-dev opencl-clhpp-headers)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${doc}/licences RENAME ${package}.txt OPTIONAL)
endforeach()

string(TIMESTAMP built_on "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(changelog.in changelog @ONLY)
execute_process(COMMAND gzip -9nf ${CMAKE_CURRENT_BINARY_DIR}/changelog COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION ${doc})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ocellus)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for GPU image analysis")
set(CPACK_PACKAGE_DESCRIPTION "Runs convolution, Hough and SURF kernels on images, videos and stacks through
OpenCL, shows the results and the device's queues live, and exports images
and numbers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Debian requires these two of a package that has a shared library.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/shlibs
    "libocellus ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} ocellus (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/triggers ${CMAKE_CURRENT_BINARY_DIR}/shlibs)
# Qt loads these while it runs, so they cannot be read from the programs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
string(REGEX MATCH "^[0-9]+" avdevice_major ${AVDEVICE_VERSION})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd, fonts-inter, libavdevice${avdevice_major}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "slurm-client")
include(CPack)
