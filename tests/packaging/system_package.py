"""Stands in for boost, onetbb or range-v3, so that Conan uses the system's copy and needs no network."""

from conan import ConanFile

# The CMake package, the component, its target and its libraries.
PACKAGES = {
    "boost": ("Boost", "headers", "Boost::headers", []),
    "onetbb": ("TBB", "libtbb", "TBB::tbb", ["tbb"]),
    "range-v3": ("range-v3", "range-v3-meta", "range-v3::meta", []),
}


class SystemPackage(ConanFile):
    package_type = "header-library"

    def package_info(self):
        file_name, component_name, target, libraries = PACKAGES[self.name]
        self.cpp_info.set_property("cmake_file_name", file_name)
        component = self.cpp_info.components[component_name]
        component.set_property("cmake_target_name", target)
        component.bindirs, component.includedirs, component.libdirs = [], [], []
        component.system_libs = libraries
