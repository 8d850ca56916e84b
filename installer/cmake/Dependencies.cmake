# Every library that the build uses. installer/packages.txt names their Debian packages.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
if(WIN32)
    find_path(BOOST_INCLUDE_DIR boost/version.hpp REQUIRED)
    add_library(Boost::headers INTERFACE IMPORTED)
    target_include_directories(Boost::headers INTERFACE ${BOOST_INCLUDE_DIR})
else()
    find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS filesystem)
endif()
find_package(cereal REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(pugixml REQUIRED)
find_package(OpenCL REQUIRED)
find_package(TIFF REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale)
pkg_check_modules(MINIZIP REQUIRED IMPORTED_TARGET minizip)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(COMPRESSION REQUIRED IMPORTED_TARGET blosc libzstd zlib)
pkg_check_modules(JXR REQUIRED IMPORTED_TARGET libjxr)

# GDCM's own CMake files fail unless its bindings for other languages are installed too.
find_path(GDCM_INCLUDE_DIR gdcmReader.h PATH_SUFFIXES gdcm-3.0 REQUIRED)
add_library(GDCM::GDCM INTERFACE IMPORTED)
target_include_directories(GDCM::GDCM INTERFACE ${GDCM_INCLUDE_DIR})
# It exports its own copies of standard templates. Linked last, and only where needed, they replace no other library's.
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -lstdc++")
foreach(module MSFF DSED Common)
    find_library(GDCM_${module}_LIBRARY gdcm${module} REQUIRED)
    string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " ${GDCM_${module}_LIBRARY}")
endforeach()

# Only its headers are needed to build. The library is loaded when a webcam is looked for.
pkg_check_modules(AVDEVICE REQUIRED libavdevice)
if(OCELLUS_ARAVIS)
    pkg_check_modules(ARAVIS REQUIRED IMPORTED_TARGET aravis-0.8>=0.8.23)
endif()

# OpenCV's own CMake files come only with the package that installs all of its modules.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
foreach(module core imgproc imgcodecs features2d calib3d)
    find_library(OPENCV_${module}_LIBRARY opencv_${module} REQUIRED)
    add_library(OpenCV::${module} UNKNOWN IMPORTED)
    set_target_properties(OpenCV::${module} PROPERTIES IMPORTED_LOCATION ${OPENCV_${module}_LIBRARY}
                                                       INTERFACE_INCLUDE_DIRECTORIES ${OPENCV_INCLUDE_DIR})
endforeach()

if(NOT WIN32 AND (OCELLUS_BUILD_PYTHON OR OCELLUS_BUILD_TESTS))
    find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
    set(PYBIND11_NOPYTHON ON) # Only its headers are used.
    find_package(pybind11 2.10 CONFIG REQUIRED)
endif()

# The rest is for the window and the command line.
if(NOT OCELLUS_BUILD_PROGRAMS)
    return()
endif()
find_package(CLI11 REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets Svg Charts)

# QScintilla has no CMake files. Its headers are beside Qt's own.
get_target_property(qt_include_dirs Qt6::Core INTERFACE_INCLUDE_DIRECTORIES)
find_path(QSCINTILLA_INCLUDE_DIR Qsci/qsciscintilla.h HINTS ${qt_include_dirs} REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
add_library(QScintilla::QScintilla UNKNOWN IMPORTED)
set_target_properties(QScintilla::QScintilla PROPERTIES IMPORTED_LOCATION ${QSCINTILLA_LIBRARY}
                                                        INTERFACE_INCLUDE_DIRECTORIES ${QSCINTILLA_INCLUDE_DIR})
