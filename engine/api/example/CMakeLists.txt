cmake_minimum_required(VERSION 3.25)
project(Droplets LANGUAGES CXX)

find_package(Ocellus 0.1 REQUIRED)

add_executable(droplets main.cpp)
target_link_libraries(droplets PRIVATE Ocellus::Ocellus)
