// The caller's numbers, in the types and layouts of the protocol.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "client_cpp/array_view.hpp"
#include "protocol/array.hpp"
#include "protocol/error.hpp"
#include "protocol/instances.hpp"

namespace oriel::inline client {

/// What an array is for, and how many rows it must have.
struct Expected {
  /// For errors: the argument, and the node that it is for, if any.
  std::string_view argument;
  std::string_view node;
  /// Nothing for any number.
  std::optional<std::size_t> rows;
  /// One row may stand for all.
  bool broadcast = false;
};

Error array_error(ErrorCode code, const Expected& expected, std::string reason);
/// Throws unless the view is given.
void require_array(const ArrayView& view, const Expected& expected);

// Each gives an empty array for a view that was not given, and throws for a wrong shape.

/// Fills `xyz` from float32 numbers and `xyz64` from any others.
void read_positions(const ArrayView& xyz, const Expected& expected, Instances& instances);
/// From whichever of the two was given, as x, y, z, w.
Array<float> read_rotations(const ArrayView& wxyz, const ArrayView& xyzw, Expected expected);
/// From RGB or RGBA, as RGBA.
Array<float> read_colors(const ArrayView& colors, const Expected& expected);
/// From one number, or rows of three.
Array<float> read_scales(const ArrayView& scales, const Expected& expected);
Array<float> read_vectors(const ArrayView& vectors, const Expected& expected);
Array<double> read_points(const ArrayView& points, const Expected& expected);
Array<float> read_uv(const ArrayView& uv, const Expected& expected);
Array<float> read_tangents(const ArrayView& tangents, const Expected& expected);
Array<std::uint32_t> read_faces(const ArrayView& faces, const Expected& expected);
Array<std::uint32_t> read_ids(const ArrayView& ids, const Expected& expected);
Array<std::int32_t> read_worlds(const ArrayView& worlds, const Expected& expected);
Array<std::uint8_t> read_mask(const ArrayView& mask, const Expected& expected);
/// From grey, RGB or RGBA, as RGBA. Floats run from 0 to 1, and integers to 255.
Array<std::uint8_t> read_pixels(const ArrayView& pixels, const Expected& expected);
/// From the same, as RGB. Floats are linear, and integers sRGB.
Array<float> read_radiance(const ArrayView& pixels, const Expected& expected);
/// One number a row.
Array<double> read_numbers(const ArrayView& numbers, const Expected& expected);
Array<float> read_floats(const ArrayView& numbers, const Expected& expected);

/// Throws unless the view has the expected rows, of `width` numbers.
void check_shape(const ArrayView& view, std::size_t width, const Expected& expected);

/// All the numbers of an array of any shape, row by row.
std::vector<double> read_doubles(const ArrayView& view);
Array<float> read_grid(const ArrayView& view);

/// How many rows of `width` numbers the view holds.
std::size_t row_count(const ArrayView& view, std::size_t width);

}  // namespace oriel::inline client
