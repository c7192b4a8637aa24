#pragma once

// Everything that needs only oneTBB, range-v3 and Boost's headers.

// <windows.h> defines these as macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <stagefuse/actions/collect.hpp>
#include <stagefuse/actions/count.hpp>
#include <stagefuse/actions/count_approx_distinct.hpp>
#include <stagefuse/actions/explain.hpp>
#include <stagefuse/actions/foreach.hpp>
#include <stagefuse/actions/histogram.hpp>
#include <stagefuse/actions/inspect.hpp>
#include <stagefuse/actions/lookup.hpp>
#include <stagefuse/actions/maps.hpp>
#include <stagefuse/actions/ordered.hpp>
#include <stagefuse/actions/reduce.hpp>
#include <stagefuse/actions/statistics.hpp>
#include <stagefuse/actions/sum.hpp>
#include <stagefuse/actions/take.hpp>
#include <stagefuse/actions/take_sample.hpp>
#include <stagefuse/actions/to_local_iterator.hpp>
#include <stagefuse/actions/tree_reduce.hpp>
#include <stagefuse/core/dataset.hpp>
#include <stagefuse/narrow/broadcast_join.hpp>
#include <stagefuse/narrow/cache.hpp>
#include <stagefuse/narrow/cartesian.hpp>
#include <stagefuse/narrow/coalesce.hpp>
#include <stagefuse/narrow/filter.hpp>
#include <stagefuse/narrow/filter_by_range.hpp>
#include <stagefuse/narrow/flat_map.hpp>
#include <stagefuse/narrow/glom.hpp>
#include <stagefuse/narrow/map.hpp>
#include <stagefuse/narrow/map_partitions.hpp>
#include <stagefuse/narrow/named.hpp>
#include <stagefuse/narrow/pairs.hpp>
#include <stagefuse/narrow/pipe.hpp>
#include <stagefuse/narrow/sample.hpp>
#include <stagefuse/narrow/union_all.hpp>
#include <stagefuse/narrow/zip.hpp>
#include <stagefuse/narrow/zip_with_index.hpp>
#include <stagefuse/runtime/accumulator.hpp>
#include <stagefuse/runtime/broadcast.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/sources/parallelize.hpp>
#include <stagefuse/sources/range.hpp>
#include <stagefuse/sources/text_file.hpp>
#include <stagefuse/sources/whole_text_files.hpp>
#include <stagefuse/text/lines.hpp>
#include <stagefuse/text/parse.hpp>
#include <stagefuse/text/split.hpp>
#include <stagefuse/text/tokens.hpp>
#include <stagefuse/version.hpp>
#include <stagefuse/wide/cogroup.hpp>
#include <stagefuse/wide/combine_by_key.hpp>
#include <stagefuse/wide/group_by_key.hpp>
#include <stagefuse/wide/join.hpp>
#include <stagefuse/wide/map_groups.hpp>
#include <stagefuse/wide/repartition.hpp>
#include <stagefuse/wide/set_operations.hpp>
#include <stagefuse/wide/sort.hpp>

#pragma pop_macro("max")
#pragma pop_macro("min")
