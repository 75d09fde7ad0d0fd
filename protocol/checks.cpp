#include "protocol/checks.hpp"

#include <fmt/core.h>

#include <atomic>
#include <bit>
#include <cstdint>
#include <limits>

#include "protocol/limits.hpp"
#include "protocol/parallel.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

// Every pose passes through these loops twice, so they have no branch and vectorise. Only after a
// failure is the place looked for.

/// Without its sign, a float's bits sort as its magnitude does, with infinity and NaN on top.
template <class Bits, class Real>
bool magnitudes_bounded(std::span<const Real> numbers) {
  constexpr Bits kMagnitude = ~Bits{0} >> 1U;
  constexpr auto kLimit = std::bit_cast<Bits>(Real{kMaxCoordinate});
  Bits borrow = 0;
  for (const Real number : numbers) borrow |= kLimit - (std::bit_cast<Bits>(number) & kMagnitude);
  return borrow <= kMagnitude;
}

bool rotations_usable(std::span<const float> xyzw) {
  // One of these exponent bits is set from 2^-63 up, where a square is still a normal float.
  constexpr std::uint32_t kLargeEnough = 0x60000000;
  const auto bits = [&](std::size_t i) { return std::bit_cast<std::uint32_t>(xyzw[i]); };
  std::uint32_t borrow = 0;
  for (std::size_t row = 0; row < xyzw.size() / 4; ++row) {
    const std::size_t i = row * 4;
    borrow |= ((bits(i) | bits(i + 1) | bits(i + 2) | bits(i + 3)) & kLargeEnough) - 1;
  }
  return (borrow >> 31U) == 0 && magnitudes_bounded<std::uint32_t>(xyzw);
}

/// The poses of a million bodies are too many for one core's share of the memory bus.
template <class Real>
bool in_every_share(std::span<const Real> numbers, bool (*good)(std::span<const Real>)) {
  std::atomic<bool> all = true;
  run_shares(numbers.size(), 1 << 19, [&](std::size_t first, std::size_t end) {
    if (!good(numbers.subspan(first, end - first))) all = false;
  });
  return all;
}

bool all_fractions(std::span<const float> numbers) {
  int good = 1;
  for (const float number : numbers) good &= int{number >= 0} & int{number <= 1};
  return good != 0;
}

bool all_radiances(std::span<const float> numbers) {
  constexpr float kMost = std::numeric_limits<float>::max();
  int good = 1;
  for (const float number : numbers) good &= int{number >= 0} & int{number <= kMost};
  return good != 0;
}

template <class Real, class Test>
void check_rows(std::span<const Real> numbers, std::size_t width, Test good, const char* path,
                const char* expected) {
  if (good(numbers)) return;
  std::size_t row = 0;
  while (good(numbers.subspan(row * width, width))) ++row;
  std::string values;
  for (const Real number : numbers.subspan(row * width, width)) {
    values += fmt::format("{}{}", values.empty() ? "" : ", ", number);
  }
  throw Error(ErrorCode::out_of_range, path,
              fmt::format("row {} is ({}); expected {}", row, values, expected));
}

constexpr const char* kBounded = "finite numbers within 1e15 of 0";

}  // namespace

bool all_bounded(std::span<const float> numbers) {
  return in_every_share(numbers, magnitudes_bounded<std::uint32_t, float>);
}

bool all_bounded(std::span<const double> numbers) {
  return in_every_share(numbers, magnitudes_bounded<std::uint64_t, double>);
}

bool all_rotations(std::span<const float> xyzw) { return in_every_share(xyzw, rotations_usable); }

void check_bounded(std::span<const float> numbers, std::size_t width, const char* path) {
  check_rows(numbers, width, magnitudes_bounded<std::uint32_t, float>, path, kBounded);
}

void check_bounded(std::span<const double> numbers, std::size_t width, const char* path) {
  check_rows(numbers, width, magnitudes_bounded<std::uint64_t, double>, path, kBounded);
}

void check_rotations(std::span<const float> xyzw, const char* path) {
  check_rows(xyzw, 4, all_rotations, path, "a finite quaternion that is not zero");
}

void check_colors(std::span<const float> rgba, const char* path) {
  check_rows(rgba, 4, all_fractions, path, "linear reflectances and alpha from 0 to 1, not to 255");
}

void check_radiance(std::span<const float> rgb, const char* path) {
  check_rows(rgb, 3, all_radiances, path, "finite numbers, 0 or more");
}

void check_limit(std::size_t count, std::size_t limit, const char* things, const char* path) {
  if (count <= limit) return;
  throw Error(ErrorCode::limit_exceeded, path,
              fmt::format("{} {} are more than the limit of {}", count, things, limit));
}

void check_temporary(std::optional<double> seconds) {
  constexpr double kYear = 365 * 24 * 3600;
  if (!seconds || (*seconds >= 0 && *seconds <= kYear)) return;
  throw Error(ErrorCode::out_of_range, "temporary",
              fmt::format("must be from 0 to {} seconds, not {}", kYear, *seconds));
}

Error under(const std::string& parent, const Error& error) {
  return {error.code(), error.path().empty() ? parent : parent + "." + error.path(),
          error.reason()};
}

std::string item_path(std::string_view table, std::string_view name) {
  return fmt::format("{}[{}]", table, in_quotes(name));
}

}  // namespace oriel
