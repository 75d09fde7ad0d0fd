#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <type_traits>

namespace oriel::inline client {

enum class NumberType : std::uint8_t { f32, f64, u8, i32, u32, i64 };

template <class T>
constexpr NumberType number_type() {
  if constexpr (std::is_same_v<T, float>) {
    return NumberType::f32;
  } else if constexpr (std::is_same_v<T, double>) {
    return NumberType::f64;
  } else if constexpr (std::is_unsigned_v<T> && sizeof(T) == 1) {
    return NumberType::u8;
  } else if constexpr (std::is_integral_v<T> && sizeof(T) == 4) {
    return std::is_signed_v<T> ? NumberType::i32 : NumberType::u32;
  } else {
    static_assert(std::is_integral_v<T> && sizeof(T) == 8, "not a type that an ArrayView can hold");
    return NumberType::i64;
  }
}

/// The caller's numbers, which a call copies before it returns. It converts from a contiguous range
/// of numbers (rows end to end) or of `std::array` rows, which it borrows, and from one number or a
/// braced row such as `{0, 0, 1}`, which it holds. `{}` means "not given".
class ArrayView {
 public:
  ArrayView() = default;

  // NOLINTBEGIN(google-explicit-constructor)
  ArrayView(double x) : ArrayView(1, {x}) {}
  ArrayView(double x, double y, double z) : ArrayView(3, {x, y, z}) {}
  ArrayView(double x, double y, double z, double w) : ArrayView(4, {x, y, z, w}) {}

  template <std::ranges::contiguous_range Range>
  ArrayView(const Range& range) {
    using Item = std::ranges::range_value_t<Range>;
    if constexpr (std::is_arithmetic_v<Item>) {
      *this = {std::ranges::data(range),
               number_type<Item>(),
               std::ranges::size(range),
               0,
               0,
               sizeof(Item)};
    } else {
      using Number = typename Item::value_type;
      *this = {std::ranges::data(range), number_type<Number>(), std::ranges::size(range),
               std::tuple_size_v<Item>,  sizeof(Item),          sizeof(Number)};
    }
  }
  // NOLINTEND(google-explicit-constructor)

  /// Any layout, such as one member of an array of structs. Strides are in bytes. With no columns,
  /// it is a flat list of `rows` numbers that lie `number_stride` apart.
  ArrayView(const void* data, NumberType type, std::size_t rows, std::size_t columns,
            std::ptrdiff_t row_stride, std::ptrdiff_t number_stride)
      : data_(data),
        given_(true),
        type_(type),
        rows_(rows),
        columns_(columns),
        row_stride_(row_stride),
        number_stride_(number_stride) {}

  explicit operator bool() const { return given_; }
  const std::byte* data() const {
    return static_cast<const std::byte*>(data_ != nullptr ? data_ : held_.data());
  }
  NumberType type() const { return type_; }
  bool flat() const { return columns_ == 0; }
  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::ptrdiff_t row_stride() const { return row_stride_; }
  std::ptrdiff_t number_stride() const { return number_stride_; }

 private:
  ArrayView(std::size_t size, const std::array<double, 4>& numbers)
      : held_(numbers), given_(true), rows_(size), number_stride_(sizeof(double)) {}

  const void* data_ = nullptr;
  std::array<double, 4> held_{};
  bool given_ = false;
  NumberType type_ = NumberType::f64;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::ptrdiff_t row_stride_ = 0;
  std::ptrdiff_t number_stride_ = 0;
};

}  // namespace oriel::inline client
