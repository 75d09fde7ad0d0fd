#include "renderer/annotations/ticks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace oriel {
namespace {

int exponent_of(double value) { return static_cast<int>(std::floor(std::log10(std::abs(value)))); }

/// Down to the digit that stands for ten to the power of `last_digit`. `largest` is the greatest
/// magnitude on the axis, which decides whether all have an exponent.
std::string text_of(double value, int last_digit, double largest) {
  const int exponent = exponent_of(largest);
  const std::string sign = value < 0 ? "−" : "";
  if (exponent >= -3 && exponent < 6) {
    return fmt::format("{}{:.{}f}", sign, std::abs(value), std::max(-last_digit, 0));
  }
  if (value == 0) return "0";
  return fmt::format("{}{:.{}f}e{}{}", sign, std::abs(value) / std::pow(10.0, exponent),
                     std::max(exponent - last_digit, 0), exponent < 0 ? "−" : "",
                     std::abs(exponent));
}

}  // namespace

std::vector<Tick> choose_ticks(double low, double high, int most) {
  const double largest = std::max(std::abs(low), std::abs(high));
  // An end that was rounded to float32 keeps its tick.
  const double slack = std::min(1e-7 * largest, 1e-3 * (high - low));
  for (int digit = exponent_of((high - low) / most);; ++digit) {
    for (const double factor : {1, 2, 5}) {
      const double step = factor * std::pow(10.0, digit);
      const double first = std::ceil((low - slack) / step);
      const auto count = static_cast<int>(std::floor((high + slack) / step) - first) + 1;
      if (count > most) continue;
      if (count < 2) {
        digit = exponent_of(high - low) - 1;
        return {{low, text_of(low, digit, largest)}, {high, text_of(high, digit, largest)}};
      }
      std::vector<Tick> ticks;
      for (int i = 0; i < count; ++i) {
        ticks.push_back({(first + i) * step, text_of((first + i) * step, digit, largest)});
      }
      return ticks;
    }
  }
}

}  // namespace oriel
