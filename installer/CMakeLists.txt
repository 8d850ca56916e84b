include(GNUInstallDirs)

install(TARGETS ocellus ocellus-cli)
install(FILES ../resources/ocellus.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ../resources/icons/ocellus.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ocellus RENAME copyright)
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ocellus)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ocellus)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ocellus)
set(CPACK_PACKAGE_CONTACT "The Ocellus contributors")
set(CPACK_PACKAGE_DESCRIPTION "Runs convolution, Hough and SURF kernels on pictures, videos and stacks through
OpenCL, shows the results and the device's queues live, and exports pictures
and numbers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads these while it runs, so they cannot be read from the programs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-inter | fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd")
include(CPack)
