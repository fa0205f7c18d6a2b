# The C library as the target n4m::stats, for add_subdirectory and for find_package(n4m-stats).
cmake_minimum_required(VERSION 3.21)

file(STRINGS include/n4m/context.h version REGEX "define N4M_STATS_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(n4m-stats VERSION ${version} DESCRIPTION "Exact regression scores" LANGUAGES C)

option(N4M_STATS_INSTALL "Install n4m-stats" ${PROJECT_IS_TOP_LEVEL})
option(N4M_STATS_OWN_NAMES "Share no name with libn4m, so that a program can use both" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release)
endif()

file(GLOB sources CONFIGURE_DEPENDS csrc/*/*.c)
add_library(n4m_stats ${sources})
add_library(n4m::stats ALIAS n4m_stats)
target_include_directories(n4m_stats PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# make/c.mk gives the reasons for the version and for -Bsymbolic. A unity build would mix the static
# names of the sources.
set_target_properties(n4m_stats PROPERTIES
    EXPORT_NAME stats
    SOVERSION 1
    DEFINE_SYMBOL N4M_BUILDING_DLL
    C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD OFF)
if(BUILD_SHARED_LIBS AND UNIX AND NOT APPLE)
    target_link_options(n4m_stats PRIVATE LINKER:-Bsymbolic)
endif()

if(N4M_STATS_OWN_NAMES)
    target_compile_definitions(n4m_stats PUBLIC N4M_STATS_OWN_NAMES)
endif()

# These come after the flags of the enclosing project, so that none of those changes a bit.
if(MSVC)
    target_compile_options(n4m_stats PRIVATE /std:c11 /fp:precise /utf-8)
else()
    target_compile_features(n4m_stats PRIVATE c_std_99)
    target_compile_options(n4m_stats PRIVATE -ffp-contract=off -fno-fast-math)
endif()

if(UNIX AND NOT EMSCRIPTEN)
    target_link_libraries(n4m_stats PRIVATE -pthread m)
endif()

if(N4M_STATS_INSTALL)
    include(CMakePackageConfigHelpers)
    include(GNUInstallDirs)
    set(headers ${CMAKE_INSTALL_INCLUDEDIR}/n4m-stats)
    set(package ${CMAKE_INSTALL_LIBDIR}/cmake/n4m-stats)
    install(TARGETS n4m_stats EXPORT n4m-stats INCLUDES DESTINATION ${headers})
    install(DIRECTORY include/n4m DESTINATION ${headers})
    install(EXPORT n4m-stats NAMESPACE n4m:: FILE n4m-statsConfig.cmake DESTINATION ${package})
    write_basic_package_version_file(n4m-statsConfigVersion.cmake COMPATIBILITY SameMajorVersion)
    install(FILES ${PROJECT_BINARY_DIR}/n4m-statsConfigVersion.cmake DESTINATION ${package})
endif()
