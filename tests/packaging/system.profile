include(default)

[settings]
compiler.cppstd=20

[replace_requires]
boost/*: boost/system
onetbb/*: onetbb/system
range-v3/*: range-v3/system
zlib/*: zlib/system
zstd/*: zstd/system
simdjson/*: simdjson/system
arrow/*: arrow/system
openmpi/*: openmpi/system

[conf]
tools.cmake.cmaketoolchain:generator=Ninja
