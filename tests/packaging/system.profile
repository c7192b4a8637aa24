include(default)

[settings]
compiler.cppstd=20

[replace_requires]
boost/*: boost/system
onetbb/*: onetbb/system
range-v3/*: range-v3/system

[conf]
tools.cmake.cmaketoolchain:generator=Ninja
