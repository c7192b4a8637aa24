#pragma once

// Parquet, through Apache's libparquet. Link the target stagefuse::parquet.

#if !__has_include(<parquet/file_reader.h>)
#error \
    "stagefuse: this build has no Parquet; install libparquet, turn on STAGEFUSE_WITH_PARQUET and link stagefuse::parquet"
#else
#include <stagefuse/parquet/parquet_file.hpp>
#include <stagefuse/parquet/save_as_parquet_file.hpp>
#endif
