import os
import re

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.files import copy, load
from conan.tools.layout import basic_layout

required_conan_version = ">=2.0.9"

# Each option's package. The first three define a macro for every user; the others add a target.
MACROS = {"zlib": "zlib/[>=1.2.11 <2]", "zstd": "zstd/[>=1.5 <2]", "json": "simdjson/[>=3.0.1 <5]"}
TARGETS = {"parquet": "arrow/[>=20]", "mpi": "openmpi/[>=4.1 <6]"}


class StagefuseConan(ConanFile):
    name = "stagefuse"
    description = "Spark's model as a header-only C++20 library"
    license = "BSL-1.0"
    topics = ("dataflow", "mapreduce", "parallel", "spark", "header-only")
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    implements = ["auto_header_only"]
    no_copy_source = True
    options = {f"with_{name}": [True, False] for name in {**MACROS, **TARGETS}}
    default_options = {f"with_{name}": name in MACROS for name in {**MACROS, **TARGETS}}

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

    def _chosen(self, features):
        return {name: package for name, package in features.items() if self.options.get_safe(f"with_{name}")}

    def requirements(self):
        self.requires("boost/[>=1.81 <2]")
        self.requires("onetbb/[>=2021.8 <2024]")
        self.requires("range-v3/0.12.0")
        for name, package in self._chosen({**MACROS, **TARGETS}).items():
            self.requires(package, options={"parquet": True} if name == "parquet" else None)

    def validate(self):
        check_min_cppstd(self, 20)

    def package(self):
        copy(self, "LICENSE", self.source_folder, os.path.join(self.package_folder, "licenses"))
        copy(self, "include/*", self.source_folder, self.package_folder)

    def _add_target(self, name, target, packages):
        component = self.cpp_info.components[name]
        component.bindirs, component.libdirs = [], []
        component.set_property("cmake_target_name", f"stagefuse::{target}")
        component.requires = ["{0}::{0}".format(package.split("/")[0]) for package in packages]
        return component

    def package_info(self):
        self.cpp_info.set_property("cmake_file_name", "stagefuse")
        # Conan also makes a target of all the components, which must not take the library's name.
        self.cpp_info.set_property("cmake_target_name", "stagefuse::all")
        self.cpp_info.set_property("pkg_config_name", "stagefuse-all")

        core = self._add_target("core", "stagefuse", self._chosen(MACROS).values())
        core.set_property("pkg_config_name", "stagefuse")
        core.requires += ["boost::headers", "onetbb::libtbb", "range-v3::range-v3"]
        core.defines = [f"STAGEFUSE_WITH_{name.upper()}=1" for name in self._chosen(MACROS)]
        if self.settings.os in ("Linux", "FreeBSD"):
            core.system_libs = ["m", "pthread"]
        elif self.settings.os == "Macos":
            core.system_libs = ["iconv"]

        for name, package in self._chosen(TARGETS).items():
            component = self._add_target(name, name, [package])
            component.set_property("pkg_config_name", f"stagefuse-{name}")
            component.requires.append("core")
