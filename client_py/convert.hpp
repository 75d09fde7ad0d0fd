// Python objects to the client's arguments, and back.
//
// Arrays cross by the buffer protocol: pybind11/numpy.h before 2.12 corrupts them under numpy 2.
#pragma once

#include <pybind11/pybind11.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "client_cpp/oriel.hpp"

namespace oriel::python {

namespace py = pybind11;

/// Borrows the numbers of anything that `numpy.asarray` takes. `None` gives views that are not
/// given.
class Numbers {
 public:
  /// `argument` is named in errors.
  Numbers(py::handle object, const char* argument);
  ~Numbers();
  Numbers(const Numbers&) = delete;
  Numbers& operator=(const Numbers&) = delete;

  /// Of two dimensions; one dimension is a single row.
  ArrayView rows() const;
  /// Of one dimension.
  ArrayView list() const;
  ArrayView list_or_rows() const { return dimensions() < 2 ? list() : rows(); }
  /// In row-major order. Throws unless they have that shape, in which -1 stands for any length.
  std::vector<double> values(std::initializer_list<Py_ssize_t> shape) const;
  /// -1 for `None`.
  int dimensions() const { return buffer_.obj != nullptr ? buffer_.ndim : -1; }

 private:
  bool borrow(py::handle object);
  [[noreturn]] void refuse_shape(const std::string& expected) const;

  const char* argument_;
  Py_buffer buffer_{};
  NumberType type_ = NumberType::f64;
};

/// An image of shape (H, W) or (H, W, C), as a row for each pixel.
struct Pixels {
  explicit Pixels(py::handle object);

  ImageSize size{};
  Numbers numbers;
};

/// Bytes that are not UTF-8 are escaped.
py::str lenient_text(std::string_view text);

/// `numpy.asarray`, whose failures name the argument.
py::object as_array(py::handle object, const char* argument);

template <std::size_t Size>
std::array<double, Size> to_numbers(py::handle object, const char* argument,
                                    std::initializer_list<Py_ssize_t> shape = {Size}) {
  std::array<double, Size> result{};
  std::ranges::copy(Numbers(object, argument).values(shape), result.begin());
  return result;
}

bool to_flag(py::handle object, const char* argument);
double to_number(py::handle object, const char* argument);
std::optional<double> to_optional_number(py::handle object, const char* argument);
std::uint32_t to_uint32(py::handle object, const char* argument);
std::optional<std::uint32_t> to_optional_uint32(py::handle object, const char* argument);
ImageSize to_size(py::handle object);
std::string to_text(py::handle object, const char* argument);
std::string to_camera_name(py::handle object);
/// One string, or any number.
std::vector<std::string> to_texts(py::handle object, const char* argument);
/// The same; nothing for `None`.
std::optional<std::vector<std::string>> to_layers(py::handle object);
std::filesystem::path to_path(py::handle object);
/// From a mapping, in which a group's fields may be a mapping too; or from `None`.
Patch to_patch(py::handle object);
py::dict to_dict(const Patch& patch);
py::list to_list(const std::vector<std::string>& texts);

[[noreturn]] void refuse_type(py::handle object, const char* argument, const char* expected);

/// A numpy array of the memory that `owner` keeps alive. `format` is as in the `struct` module.
py::object to_numpy(std::shared_ptr<const void> owner, const void* data, const char* format,
                    std::initializer_list<std::size_t> shape);

/// A numpy array that takes these elements over.
template <class Elements>
py::object to_numpy(Elements elements, const char* format,
                    std::initializer_list<std::size_t> shape) {
  const auto owner = std::make_shared<const Elements>(std::move(elements));
  return to_numpy(owner, owner->data(), format, shape);
}

inline py::object to_numpy(std::vector<std::uint32_t> numbers) {
  const std::size_t count = numbers.size();
  return to_numpy(std::move(numbers), "I", {count});
}

template <class Item>
py::tuple to_tuple(const std::vector<Item>& items) {
  py::list list;
  for (const Item& item : items) list.append(item);
  return list;
}

struct Texture {
  TexturePtr data;
};

}  // namespace oriel::python
