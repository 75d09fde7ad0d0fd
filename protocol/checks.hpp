#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "protocol/error.hpp"

namespace oriel {

// Pieces of validation for use within protocol/.

/// Whether every number is within `kMaxCoordinate` of 0, which NaN is not.
bool all_bounded(std::span<const float> numbers);
bool all_bounded(std::span<const double> numbers);

/// Whether every quaternion can be normalised in float32.
bool all_rotations(std::span<const float> xyzw);

/// These throw with `path`, naming the first row at fault; a row is `width` numbers.
void check_bounded(std::span<const float> numbers, std::size_t width, const char* path);
void check_bounded(std::span<const double> numbers, std::size_t width, const char* path);
void check_rotations(std::span<const float> xyzw, const char* path);
void check_colors(std::span<const float> rgba, const char* path);
void check_radiance(std::span<const float> rgb, const char* path);

/// Throws `limit_exceeded` if there are more than `limit` of `things`.
void check_limit(std::size_t count, std::size_t limit, const char* things, const char* path);

/// Of `Login::temporary`.
void check_temporary(std::optional<double> seconds);

/// The same error, with its path placed under `parent`.
Error under(const std::string& parent, const Error& error);

/// `nodes["balls"]`
std::string item_path(std::string_view table, std::string_view name);

}  // namespace oriel
