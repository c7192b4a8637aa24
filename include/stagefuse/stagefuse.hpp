#pragma once

// Everything that needs only oneTBB, range-v3 and Boost's headers.

// <windows.h> defines these as macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <stagefuse/actions/collect.hpp>
#include <stagefuse/actions/count.hpp>
#include <stagefuse/actions/foreach.hpp>
#include <stagefuse/actions/reduce.hpp>
#include <stagefuse/core/dataset.hpp>
#include <stagefuse/narrow/filter.hpp>
#include <stagefuse/narrow/flat_map.hpp>
#include <stagefuse/narrow/map.hpp>
#include <stagefuse/narrow/pairs.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/sources/parallelize.hpp>
#include <stagefuse/sources/range.hpp>
#include <stagefuse/sources/text_file.hpp>
#include <stagefuse/sources/whole_text_files.hpp>
#include <stagefuse/text/lines.hpp>
#include <stagefuse/text/parse.hpp>
#include <stagefuse/text/split.hpp>
#include <stagefuse/text/tokens.hpp>
#include <stagefuse/wide/combine_by_key.hpp>

#pragma pop_macro("max")
#pragma pop_macro("min")
