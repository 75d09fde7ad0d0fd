#pragma once

#include <vector>

namespace oriel {

/// Each has 256 rows of linear r, g, b.
const std::vector<float>& viridis_table();
const std::vector<float>& turbo_table();
const std::vector<float>& coolwarm_table();

}  // namespace oriel
