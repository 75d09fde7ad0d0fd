cmake_minimum_required(VERSION 3.16)
project(producer CXX)

find_package(oriel 0.1 REQUIRED)
add_executable(producer producer.cpp)
target_link_libraries(producer PRIVATE oriel::oriel)
