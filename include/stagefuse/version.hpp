#pragma once

// The CMake package and the Conan recipe read the version from here.
#define STAGEFUSE_VERSION_MAJOR 0
#define STAGEFUSE_VERSION_MINOR 1
#define STAGEFUSE_VERSION_PATCH 0

/// For `#if`: version 1.2.3 is 10203.
#define STAGEFUSE_VERSION \
  (STAGEFUSE_VERSION_MAJOR * 10000 + STAGEFUSE_VERSION_MINOR * 100 + STAGEFUSE_VERSION_PATCH)
