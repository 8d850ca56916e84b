# Installs the programs with all that they load into one folder, and packs that as a zip and as an installer.

list(GET CMAKE_FIND_ROOT_PATH 0 libraries)

install(TARGETS ocellus ocellus-cli ocellus-worker RUNTIME DESTINATION .)

# What the programs need to run. The tests get it too.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
install(FILES ${PROJECT_SOURCE_DIR}/resources/windows/qt.conf DESTINATION .)
foreach(weight Regular Medium SemiBold Bold)
    install(FILES /usr/share/fonts/opentype/inter/Inter-${weight}.otf DESTINATION fonts)
endforeach()
foreach(face Sans Sans-Bold SansMono SansMono-Bold)
    install(FILES /usr/share/fonts/truetype/dejavu/DejaVu${face}.ttf DESTINATION fonts)
endforeach()

# These are loaded by name, so nothing in the programs points to them.
file(GLOB loaded_by_name ${libraries}/bin/avdevice-*.dll)
install(FILES ${loaded_by_name} DESTINATION .)
foreach(plugin platforms/qwindows platforms/qoffscreen iconengines/qsvgicon imageformats/qjpeg imageformats/qsvg)
    cmake_path(GET plugin PARENT_PATH folder)
    install(FILES ${libraries}/plugins/${plugin}.dll DESTINATION plugins/${folder})
endforeach()

set(library_folders ${libraries}/bin ${libraries}/lib ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
configure_file(install_dlls.cmake.in install_dlls.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install_dlls.cmake)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME documents)
install(FILES ../../README.md ../../CHANGELOG.md ../../CONTRIBUTING.md DESTINATION .)
install(DIRECTORY ../../docs ../../resources/examples DESTINATION . PATTERN .clang-format EXCLUDE)

file(GLOB versions ${libraries}/licences/*.version)
foreach(file IN LISTS versions)
    cmake_path(GET file STEM LAST_ONLY package)
    file(READ ${file} version)
    string(APPEND source_packages "  ${package} ${version}")
endforeach()
file(READ ../../LICENSE licence)
configure_file(licence.txt.in LICENSE.txt @ONLY NEWLINE_STYLE WIN32)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/LICENSE.txt DESTINATION .)
install(DIRECTORY ${libraries}/licences DESTINATION . FILES_MATCHING PATTERN *.txt)
foreach(package fonts-dejavu-core fonts-inter gcc-mingw-w64-base libz-mingw-w64 mingw-w64-common)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION licences RENAME ${package}.txt)
endforeach()
foreach(name Apache-2.0 GPL-2 GPL-3 LGPL-2.1 LGPL-3)
    install(FILES /usr/share/common-licenses/${name} DESTINATION licences RENAME ${name}.txt)
endforeach()

set(name ocellus-${PROJECT_VERSION}-windows)
add_custom_target(windows-packages
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${name} ${name}.zip
    COMMAND ${CMAKE_COMMAND} --install . --prefix ${name} --strip
    COMMAND ${CMAKE_COMMAND} -E tar cf ${name}.zip --format=zip ${name}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_BINARY_DIR}/${name} -DOUTPUT=removals.nsh
            -P ${CMAKE_CURRENT_SOURCE_DIR}/list_removals.cmake
    COMMAND makensis -NOCD -V2 -WX -DFOLDER=${name} -DVERSION=${PROJECT_VERSION} ${CMAKE_CURRENT_SOURCE_DIR}/ocellus.nsi
    WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
    VERBATIM)
add_dependencies(windows-packages ocellus ocellus-cli ocellus-worker)
