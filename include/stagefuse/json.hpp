#pragma once

// JSON lines. This is no part of stagefuse.hpp, since simdjson's header takes a while to compile.

#if !defined(STAGEFUSE_WITH_JSON) || !STAGEFUSE_WITH_JSON
#error "stagefuse: this build has no JSON; install simdjson and turn on STAGEFUSE_WITH_JSON"
#else
#include <stagefuse/json/json_lines_file.hpp>
#include <stagefuse/json/save_as_json_lines_file.hpp>
#endif
