#pragma once

#include <string>
#include <vector>

namespace oriel {

struct Tick {
  double value = 0;
  std::string text;
};

/// Multiples of 1, 2 or 5 times a power of ten from `low` to `high`, with as many digits as tell
/// them apart. There are at most `most`, and at least two: the ends, if no round ones fit.
std::vector<Tick> choose_ticks(double low, double high, int most);

}  // namespace oriel
