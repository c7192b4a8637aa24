import os
import re

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.files import copy, load
from conan.tools.layout import basic_layout

required_conan_version = ">=2.0.9"


class StagefuseConan(ConanFile):
    name = "stagefuse"
    description = "Spark's model as a header-only C++20 library"
    license = "BSL-1.0"
    topics = ("dataflow", "mapreduce", "parallel", "spark", "header-only")
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    implements = ["auto_header_only"]
    no_copy_source = True

    # The recipe exports the tree that it lies in. In a registry, a source() that downloads takes the place
    # of this property and the two methods after it.
    @property
    def _tree(self):
        return os.path.join(self.recipe_folder, "..", "..", "..")

    def set_version(self):
        header = load(self, os.path.join(self._tree, "include", "stagefuse", "version.hpp"))
        self.version = ".".join(re.findall(r"#define STAGEFUSE_VERSION_\w+ (\d+)", header))

    def export_sources(self):
        for pattern in ("LICENSE", "include/*"):
            copy(self, pattern, self._tree, self.export_sources_folder)

    def layout(self):
        basic_layout(self)

    def requirements(self):
        self.requires("boost/[>=1.81 <2]")
        self.requires("onetbb/[>=2021.8 <2024]")
        self.requires("range-v3/0.12.0")

    def validate(self):
        check_min_cppstd(self, 20)

    def package(self):
        copy(self, "LICENSE", self.source_folder, os.path.join(self.package_folder, "licenses"))
        copy(self, "include/*", self.source_folder, self.package_folder)

    def package_info(self):
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        self.cpp_info.requires = ["boost::headers", "onetbb::libtbb", "range-v3::range-v3"]
        self.cpp_info.set_property("cmake_file_name", "stagefuse")
        self.cpp_info.set_property("cmake_target_name", "stagefuse::stagefuse")
        self.cpp_info.set_property("pkg_config_name", "stagefuse")
        if self.settings.os in ("Linux", "FreeBSD"):
            self.cpp_info.system_libs = ["m", "pthread"]
