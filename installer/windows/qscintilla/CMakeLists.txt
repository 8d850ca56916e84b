# QScintilla with only the lexer for C, and without printing.
cmake_minimum_required(VERSION 3.25)
project(qscintilla CXX)

find_package(Qt6 REQUIRED COMPONENTS Widgets)
file(GLOB sources ${SOURCE}/src/*.cpp ${SOURCE}/src/*.h ${SOURCE}/src/Qsci/*.h ${SOURCE}/scintilla/lexlib/*.cpp
                  ${SOURCE}/scintilla/src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(qscilexer[a-z0-9]+|qsciprinter|MacPasteboardMime|Catalogue)\\.")
list(APPEND sources ${SOURCE}/src/qscilexercpp.cpp ${SOURCE}/src/Qsci/qscilexercpp.h ${SOURCE}/scintilla/lexers/LexCPP.cpp)

file(READ ${SOURCE}/scintilla/src/Catalogue.cpp catalogue)
string(REGEX REPLACE "(\tLINK_LEXER\\(lm[A-Za-z0-9_]+\\);\n)+" "\tLINK_LEXER(lmCPP);\n" catalogue "${catalogue}")
file(WRITE ${PROJECT_BINARY_DIR}/Catalogue.cpp "${catalogue}")

add_library(qscintilla2_qt6 STATIC ${sources} ${PROJECT_BINARY_DIR}/Catalogue.cpp)
set_target_properties(qscintilla2_qt6 PROPERTIES AUTOMOC ON)
target_compile_definitions(qscintilla2_qt6 PRIVATE INCLUDE_DEPRECATED_FEATURES SCI_LEXER SCINTILLA_QT)
target_include_directories(qscintilla2_qt6
    PRIVATE ${SOURCE}/src ${SOURCE}/scintilla/include ${SOURCE}/scintilla/lexlib ${SOURCE}/scintilla/src)
target_link_libraries(qscintilla2_qt6 PRIVATE Qt6::Widgets)
install(TARGETS qscintilla2_qt6)
install(DIRECTORY ${SOURCE}/src/Qsci TYPE INCLUDE)
