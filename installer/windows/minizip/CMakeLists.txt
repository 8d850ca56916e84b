# The half of minizip that writes archives.
cmake_minimum_required(VERSION 3.25)
project(minizip C)

find_package(ZLIB REQUIRED)
add_library(minizip SHARED ${SOURCE}/ioapi.c ${SOURCE}/zip.c)
target_link_libraries(minizip PRIVATE ZLIB::ZLIB)
install(TARGETS minizip)
install(FILES ${SOURCE}/ioapi.h ${SOURCE}/zip.h DESTINATION include/minizip)

set(prefix ${CMAKE_INSTALL_PREFIX})
set(exec_prefix ${prefix})
set(libdir ${prefix}/lib)
set(includedir ${prefix}/include)
configure_file(${SOURCE}/minizip.pc.in minizip.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/minizip.pc DESTINATION lib/pkgconfig)
