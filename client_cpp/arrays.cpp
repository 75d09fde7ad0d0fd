#include "client_cpp/arrays.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <string>

#include "protocol/buffer.hpp"
#include "protocol/error.hpp"
#include "protocol/parallel.hpp"
#include "protocol/srgb.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

bool fits(const ArrayView& view, std::size_t width, const Expected& expected) {
  if (view.flat() ? view.rows() % width != 0 : view.columns() != width) return false;
  const std::size_t rows = row_count(view, width);
  return !expected.rows || rows == *expected.rows || (expected.broadcast && rows == 1);
}

// `widths` is as a person reads it: "3", "3 or 4", or "" for a list of single numbers.
[[noreturn]] void refuse_shape(const ArrayView& view, std::string_view widths,
                               const Expected& expected) {
  const std::string rows = expected.rows ? std::to_string(*expected.rows) : "N";
  std::string shapes = fmt::format("({},{}{})", rows, widths.empty() ? "" : " ", widths);
  if (expected.broadcast) shapes += widths.empty() ? ", or one for all" : ", or one row for all";
  const std::string given = view.flat() ? fmt::format("({},)", view.rows())
                                        : fmt::format("({}, {})", view.rows(), view.columns());
  throw array_error(ErrorCode::invalid_argument, expected,
                    fmt::format("expected shape {}, but got {}", shapes, given));
}

template <class Visit>
void visit_type(NumberType type, Visit visit) {
  switch (type) {
    case NumberType::f32:
      return visit(float{});
    case NumberType::f64:
      return visit(double{});
    case NumberType::u8:
      return visit(std::uint8_t{});
    case NumberType::i32:
      return visit(std::int32_t{});
    case NumberType::u32:
      return visit(std::uint32_t{});
    case NumberType::i64:
      return visit(std::int64_t{});
  }
}

// Calls `write(out, row)` for each row of `Width` numbers, to fill `OutWidth` elements.
template <class Out, std::size_t Width, std::size_t OutWidth = Width, class Write>
Array<Out> map_rows(const ArrayView& view, const Expected& expected, Write write) {
  if (!view) return {};
  if (!fits(view, Width, expected)) {
    refuse_shape(view, Width == 1 ? "" : std::to_string(Width), expected);
  }
  const std::size_t rows = row_count(view, Width);
  if (rows == 0) return {};
  Buffer<Out> result(rows * OutWidth);
  const auto convert = [&]<class In>(In, std::ptrdiff_t first, std::ptrdiff_t end) {
    const std::byte* in = view.data();
    Out* out = result.data();
    const auto run = [=](std::ptrdiff_t row_stride, std::ptrdiff_t number_stride) {
      for (std::ptrdiff_t r = first; r < end; ++r) {
        std::array<In, Width> row;
        for (std::ptrdiff_t c = 0; c < std::ptrdiff_t{Width}; ++c) {
          std::memcpy(&row[c], in + r * row_stride + c * number_stride, sizeof(In));
        }
        write(out + r * OutWidth, row);
      }
    };
    const std::ptrdiff_t stride = view.number_stride();
    const std::ptrdiff_t row_stride =
        view.flat() ? stride * std::ptrdiff_t{Width} : view.row_stride();
    // With constant strides the compiler vectorises the loop, which every step's poses go through.
    if (std::is_floating_point_v<In> && stride == sizeof(In) && row_stride == sizeof(In) * Width) {
      run(sizeof(In) * Width, sizeof(In));
    } else {
      run(row_stride, stride);
    }
  };
  run_shares(rows, 1 << 17, [&](std::size_t first, std::size_t end) {
    visit_type(view.type(), [&](auto in) { convert(in, first, end); });
  });
  return std::move(result).freeze();
}

template <class Out, std::size_t Width>
Array<Out> read_reals(const ArrayView& view, const Expected& expected) {
  return map_rows<Out, Width>(view, expected, [](Out* out, const auto& row) {
    for (std::size_t c = 0; c < Width; ++c) out[c] = static_cast<Out>(row[c]);
  });
}

template <class Out>
Out whole_number(double number, const Expected& expected) {
  using Limits = std::numeric_limits<Out>;
  if (number >= Limits::min() && number <= Limits::max() && static_cast<Out>(number) == number) {
    return static_cast<Out>(number);
  }
  throw array_error(
      ErrorCode::out_of_range, expected,
      fmt::format("{} is not a whole number from {} to {}", number, Limits::min(), Limits::max()));
}

template <class Out, std::size_t Width>
Array<Out> read_integers(const ArrayView& view, const Expected& expected) {
  return map_rows<Out, Width>(view, expected, [&](Out* out, const auto& row) {
    for (std::size_t c = 0; c < Width; ++c) {
      out[c] = whole_number<Out>(static_cast<double>(row[c]), expected);
    }
  });
}

template <class In>
std::uint8_t pixel_byte(In number, const Expected& expected) {
  if constexpr (std::is_floating_point_v<In>) {
    if (number >= 0 && number <= 1) return static_cast<std::uint8_t>(std::lround(number * 255));
    throw array_error(ErrorCode::out_of_range, expected,
                      fmt::format("float pixels run from 0 to 1, but one is {}", number));
  } else {
    return whole_number<std::uint8_t>(static_cast<double>(number), expected);
  }
}

template <std::size_t Width>
Array<std::uint8_t> read_pixels_of(const ArrayView& view, const Expected& expected) {
  return map_rows<std::uint8_t, Width, 4>(view, expected, [&](std::uint8_t* out, const auto& row) {
    for (std::size_t c = 0; c < 3; ++c) out[c] = pixel_byte(row[c % Width], expected);
    out[3] = Width == 4 ? pixel_byte(row[Width - 1], expected) : 255;
  });
}

template <std::size_t Width>
Array<float> read_radiance_of(const ArrayView& view, const Expected& expected) {
  const std::array<float, 256>& linear = srgb_table();
  return map_rows<float, Width, 3>(view, expected,
                                   [&]<class In>(float* out, const std::array<In, Width>& row) {
                                     for (std::size_t c = 0; c < 3; ++c) {
                                       if constexpr (std::is_floating_point_v<In>) {
                                         out[c] = static_cast<float>(row[c % Width]);
                                       } else {
                                         out[c] = linear[pixel_byte(row[c % Width], expected)];
                                       }
                                     }
                                   });
}

}  // namespace

Error array_error(ErrorCode code, const Expected& expected, std::string reason) {
  std::string path(expected.argument);
  if (!expected.node.empty()) path = fmt::format("nodes[{}].{}", in_quotes(expected.node), path);
  return {code, std::move(path), std::move(reason)};
}

void require_array(const ArrayView& view, const Expected& expected) {
  if (!view) throw array_error(ErrorCode::invalid_argument, expected, "expected shape (N, 3)");
}

std::size_t row_count(const ArrayView& view, std::size_t width) {
  return view.flat() ? view.rows() / width : view.rows();
}

std::vector<double> read_doubles(const ArrayView& view) {
  std::vector<double> numbers;
  for (std::size_t r = 0; r < (view.flat() ? 1 : view.rows()); ++r) {
    const ArrayView row(view.data() + static_cast<std::ptrdiff_t>(r) * view.row_stride(),
                        view.type(), view.flat() ? view.rows() : view.columns(), 0, 0,
                        view.number_stride());
    const Array<double> read = read_reals<double, 1>(row, {});
    numbers.insert(numbers.end(), read.begin(), read.end());
  }
  return numbers;
}

Array<float> read_grid(const ArrayView& view) {
  const std::vector<double> numbers = read_doubles(view);
  return Array(std::vector<float>(numbers.begin(), numbers.end()));
}

void read_positions(const ArrayView& xyz, const Expected& expected, Instances& instances) {
  if (xyz.type() == NumberType::f32) {
    instances.xyz = read_reals<float, 3>(xyz, expected);
  } else {
    instances.xyz64 = read_reals<double, 3>(xyz, expected);
  }
}

Array<float> read_rotations(const ArrayView& wxyz, const ArrayView& xyzw, Expected expected) {
  expected.argument = wxyz ? "wxyz" : "xyzw";
  if (!wxyz) return read_reals<float, 4>(xyzw, expected);
  if (xyzw) throw array_error(ErrorCode::invalid_argument, expected, "give wxyz or xyzw, not both");
  return map_rows<float, 4>(wxyz, expected, [](float* out, const auto& row) {
    for (std::size_t c = 0; c < 4; ++c) out[c] = static_cast<float>(row[(c + 1) % 4]);
  });
}

Array<float> read_colors(const ArrayView& colors, const Expected& expected) {
  if (!colors || fits(colors, 4, expected)) return read_reals<float, 4>(colors, expected);
  if (!fits(colors, 3, expected)) refuse_shape(colors, "3 or 4", expected);
  return map_rows<float, 3, 4>(colors, expected, [](float* out, const auto& row) {
    for (std::size_t c = 0; c < 3; ++c) out[c] = static_cast<float>(row[c]);
    out[3] = 1;
  });
}

Array<float> read_scales(const ArrayView& scales, const Expected& expected) {
  if (!scales.flat() || scales.rows() != 1) return read_vectors(scales, expected);
  return read_vectors({scales.data(), scales.type(), 3, 0, 0, 0}, expected);
}

Array<float> read_vectors(const ArrayView& vectors, const Expected& expected) {
  return read_reals<float, 3>(vectors, expected);
}

Array<double> read_points(const ArrayView& points, const Expected& expected) {
  return read_reals<double, 3>(points, expected);
}

Array<float> read_uv(const ArrayView& uv, const Expected& expected) {
  return read_reals<float, 2>(uv, expected);
}

Array<float> read_tangents(const ArrayView& tangents, const Expected& expected) {
  return read_reals<float, 4>(tangents, expected);
}

Array<std::uint32_t> read_faces(const ArrayView& faces, const Expected& expected) {
  return read_integers<std::uint32_t, 3>(faces, expected);
}

Array<std::uint32_t> read_ids(const ArrayView& ids, const Expected& expected) {
  return read_integers<std::uint32_t, 1>(ids, expected);
}

Array<std::int32_t> read_worlds(const ArrayView& worlds, const Expected& expected) {
  return read_integers<std::int32_t, 1>(worlds, expected);
}

Array<std::uint8_t> read_mask(const ArrayView& mask, const Expected& expected) {
  return map_rows<std::uint8_t, 1>(mask, expected,
                                   [](std::uint8_t* out, const auto& row) { *out = row[0] != 0; });
}

Array<std::uint8_t> read_pixels(const ArrayView& pixels, const Expected& expected) {
  if (fits(pixels, 4, expected)) return read_pixels_of<4>(pixels, expected);
  if (fits(pixels, 3, expected)) return read_pixels_of<3>(pixels, expected);
  if (fits(pixels, 1, expected)) return read_pixels_of<1>(pixels, expected);
  refuse_shape(pixels, "1, 3 or 4", expected);
}

Array<float> read_radiance(const ArrayView& pixels, const Expected& expected) {
  if (fits(pixels, 4, expected)) return read_radiance_of<4>(pixels, expected);
  if (fits(pixels, 3, expected)) return read_radiance_of<3>(pixels, expected);
  if (fits(pixels, 1, expected)) return read_radiance_of<1>(pixels, expected);
  refuse_shape(pixels, "1, 3 or 4", expected);
}

Array<double> read_numbers(const ArrayView& numbers, const Expected& expected) {
  return read_reals<double, 1>(numbers, expected);
}

Array<float> read_floats(const ArrayView& numbers, const Expected& expected) {
  return read_reals<float, 1>(numbers, expected);
}

void check_shape(const ArrayView& view, std::size_t width, const Expected& expected) {
  if (width == 0 || !fits(view, width, expected))
    refuse_shape(view, std::to_string(width), expected);
}

}  // namespace oriel::inline client
