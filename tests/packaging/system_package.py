"""Stands in for a dependency, so that Conan uses the system's copy and needs no network."""

from conan import ConanFile

# The CMake package, the component, its target and its libraries.
PACKAGES = {
    "boost": ("Boost", "headers", "Boost::headers", []),
    "onetbb": ("TBB", "libtbb", "TBB::tbb", ["tbb"]),
    "range-v3": ("range-v3", "range-v3-meta", "range-v3::meta", []),
    "zlib": ("ZLIB", "z", "ZLIB::z", ["z"]),
    "zstd": ("zstd", "zstdlib", "zstd::libzstd", ["zstd"]),
    "simdjson": ("simdjson", "parser", "simdjson::parser", ["simdjson"]),
    "arrow": ("Arrow", "libparquet", "Parquet::parquet", []),
    "openmpi": ("MPI", "ompi-c", "MPI::MPI_C", []),
}


class SystemPackage(ConanFile):
    package_type = "header-library"
    options = {"parquet": [True, False]}  # arrow's
    default_options = {"parquet": False}

    def package_info(self):
        file_name, component_name, target, libraries = PACKAGES[self.name]
        self.cpp_info.set_property("cmake_file_name", file_name)
        component = self.cpp_info.components[component_name]
        component.set_property("cmake_target_name", target)
        component.bindirs, component.includedirs, component.libdirs = [], [], []
        component.system_libs = libraries
