#include "client_py/convert.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "client_cpp/arrays.hpp"
#include "client_py/bindings.hpp"
#include "protocol/text.hpp"

namespace oriel::python {
namespace {

// Imported at first use and never released, as the interpreter may be gone before a static is. The
// import lets other threads run, so a static's own guard could deadlock.
py::handle numpy_asarray() {
  static PyObject* function = nullptr;
  if (function == nullptr) {
    function = py::object(py::module_::import("numpy").attr("asarray")).release().ptr();
  }
  return function;
}

std::optional<NumberType> type_of(const Py_buffer& buffer) {
  std::string_view format = buffer.format != nullptr ? buffer.format : "B";
  if (format.starts_with('=') || format.starts_with('@')) format.remove_prefix(1);
  if (format == "d") return NumberType::f64;
  if (format == "f") return NumberType::f32;
  if (format == "B" || format == "?") return NumberType::u8;
  if (format == "I") return NumberType::u32;
  if (format == "i" || format == "l" || format == "q") {
    return buffer.itemsize == 8 ? NumberType::i64 : NumberType::i32;
  }
  return {};
}

template <class Lengths>
std::string shape_text(const Lengths& shape) {
  std::string text;
  for (const Py_ssize_t length : shape) {
    text += (text.empty() ? "" : ", ") + (length < 0 ? "N" : std::to_string(length));
  }
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

Value to_value(py::handle object, const std::string& path) {
  if (object.is_none()) return {};
  if (py::isinstance<py::str>(object)) return to_text(object, path.c_str());
  if (py::isinstance<Texture>(object)) return object.cast<const Texture&>().data;
  if (py::isinstance<Owned<MaterialHandle>>(object)) return to_name<MaterialHandle>(object, "");
  if (py::isinstance<Owned<Node>>(object)) return to_name<Node>(object, "");
  const py::object array = as_array(object, path.c_str());
  const Numbers numbers(array, path.c_str());
  if (numbers.dimensions() > 0) return numbers.values({-1});
  const double number = numbers.values({})[0];
  return array.attr("dtype").attr("kind").cast<char>() == 'b' ? Value(number != 0) : Value(number);
}

void add_fields(Patch& patch, py::handle mapping, const std::string& group) {
  if (!py::hasattr(mapping, "items")) refuse_type(mapping, "settings", "a dict");
  for (const py::handle item : mapping.attr("items")()) {
    py::object key = item[py::int_(0)];
    if (group == "remap." && PyIndex_Check(key.ptr()) != 0) key = py::str(key);  // a material id
    const std::string path = group + to_text(key, "settings");
    const py::object value = item[py::int_(1)];
    if (group.empty() && py::isinstance<py::dict>(value)) {
      add_fields(patch, value, path + ".");
    } else {
      patch[path] = to_value(value, path);
    }
  }
}

py::object pixel_rows(py::handle pixels, ImageSize& size) {
  const py::object array = as_array(pixels, "pixels");
  const py::tuple shape = array.attr("shape");
  if ((shape.size() != 2 && shape.size() != 3) || array.attr("size").cast<std::size_t>() == 0) {
    throw Error(
        ErrorCode::invalid_argument, "pixels",
        "expected shape (H, W), (H, W, 3) or (H, W, 4), but got " + std::string(py::repr(shape)));
  }
  size = to_size(py::make_tuple(shape[1], shape[0]));
  return array.attr("reshape")(shape[0] * shape[1], -1);
}

/// The entries of numpy's C API that wrap memory in an array, five times as fast as `asarray` does:
/// a capture of many cameras makes hundreds. They take no struct whose layout numpy 2 changed, and
/// have the same places in both versions, so one build serves both.
struct NumpyApi {
  using New = PyObject*(void* type, int axes, const Py_intptr_t* shape, int type_number,
                        const Py_intptr_t* strides, const void* data, int item_size, int flags,
                        PyObject*);
  using SetBaseObject = int(PyObject* array, PyObject* stolen_base);
  static constexpr int kArrayType = 2;
  static constexpr int kNew = 93;
  static constexpr int kSetBaseObject = 282;
  static constexpr int kContiguousAlignedWritable = 0x501;

  /// Found at first use, as `numpy_asarray` is.
  static void** table() {
    static void** entries = nullptr;
    if (entries == nullptr) {
      // The compiled module, whose name differs between the versions.
      const py::object core = py::module_::import("numpy").attr("empty").attr("__self__");
      entries = core.attr("_ARRAY_API").cast<py::capsule>().get_pointer<void*>();
    }
    return entries;
  }

  /// For a format of the `struct` module: B, I, f or d.
  static int type_number(char format) {
    if (format == 'f' || format == 'd') return format == 'f' ? 11 : 12;
    return format == 'B' ? 2 : 6;
  }
};

}  // namespace

void refuse_type(py::handle object, const char* argument, const char* expected) {
  throw Error(ErrorCode::invalid_argument, argument,
              fmt::format("expected {}, but got {}", expected, Py_TYPE(object.ptr())->tp_name));
}

py::object as_array(py::handle object, const char* argument) {
  try {
    return numpy_asarray()(object);
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_ValueError) && !error.matches(PyExc_TypeError)) throw;
    throw Error(ErrorCode::invalid_argument, argument,
                "is not an array of numbers: " + std::string(py::str(error.value())));
  }
}

Numbers::Numbers(py::handle object, const char* argument) : argument_(argument) {
  if (object.is_none() || borrow(object)) return;
  const py::object array = as_array(object, argument);
  if (borrow(array)) return;
  const char kind = array.attr("dtype").attr("kind").cast<char>();
  const bool is_real = kind == 'f' || kind == 'i' || kind == 'u';
  if (!is_real || !borrow(array.attr("astype")(kind == 'f' ? "float64" : "int64"))) {
    throw Error(
        ErrorCode::invalid_argument, argument,
        fmt::format("expected real numbers, but got {} of dtype {}", Py_TYPE(object.ptr())->tp_name,
                    std::string(py::str(array.attr("dtype")))));
  }
}

Numbers::~Numbers() { PyBuffer_Release(&buffer_); }

bool Numbers::borrow(py::handle object) {
  if (PyObject_CheckBuffer(object.ptr()) == 0) return false;
  if (PyObject_GetBuffer(object.ptr(), &buffer_, PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();
    buffer_ = {};
    return false;
  }
  const std::optional<NumberType> type = type_of(buffer_);
  if (type && (buffer_.ndim == 0 || buffer_.strides != nullptr)) {
    type_ = *type;
    return true;
  }
  PyBuffer_Release(&buffer_);
  return false;
}

void Numbers::refuse_shape(const std::string& expected) const {
  const std::string given =
      dimensions() < 0 ? "None" : shape_text(std::span(buffer_.shape, buffer_.ndim));
  throw Error(ErrorCode::invalid_argument, argument_,
              fmt::format("expected {}, but got {}", expected, given));
}

ArrayView Numbers::rows() const {
  if (dimensions() > 2) refuse_shape("rows, in two dimensions");
  if (dimensions() < 1 || buffer_.len == 0) return list();
  const int last = buffer_.ndim - 1;
  return {buffer_.buf,
          type_,
          static_cast<std::size_t>(last == 0 ? 1 : buffer_.shape[0]),
          static_cast<std::size_t>(buffer_.shape[last]),
          buffer_.strides[0],
          buffer_.strides[last]};
}

ArrayView Numbers::list() const {
  if (dimensions() < 0) return {};
  if (dimensions() > 1 && buffer_.len != 0) refuse_shape("one dimension");
  const auto count = static_cast<std::size_t>(buffer_.len / buffer_.itemsize);
  return {buffer_.buf, type_, count, 0, 0, buffer_.ndim == 0 ? 0 : buffer_.strides[0]};
}

std::vector<double> Numbers::values(std::initializer_list<Py_ssize_t> shape) const {
  const auto matches = [](Py_ssize_t wanted, Py_ssize_t given) {
    return wanted < 0 || wanted == given;
  };
  if (dimensions() != std::ssize(shape) ||
      !std::equal(shape.begin(), shape.end(), buffer_.shape, matches)) {
    refuse_shape(shape.size() == 0 ? "one number" : "shape " + shape_text(shape));
  }
  return read_doubles(rows());
}

Pixels::Pixels(py::handle object) : numbers(pixel_rows(object, size), "pixels") {}

py::str lenient_text(std::string_view text) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

bool to_flag(py::handle object, const char* argument) {
  py::detail::make_caster<bool> caster;
  if (!caster.load(object, true)) refuse_type(object, argument, "True or False");
  return py::detail::cast_op<bool>(caster);
}

double to_number(py::handle object, const char* argument) {
  if (PyFloat_Check(object.ptr())) return PyFloat_AS_DOUBLE(object.ptr());
  return Numbers(object, argument).values({})[0];
}

std::optional<double> to_optional_number(py::handle object, const char* argument) {
  if (object.is_none()) return {};
  return to_number(object, argument);
}

std::uint32_t to_uint32(py::handle object, const char* argument) {
  return read_ids(to_number(object, argument), {argument})[0];
}

std::optional<std::uint32_t> to_optional_uint32(py::handle object, const char* argument) {
  if (object.is_none()) return {};
  return to_uint32(object, argument);
}

ImageSize to_size(py::handle object) {
  const Array<std::uint32_t> size = read_ids(to_numbers<2>(object, "size"), {"size"});
  return {size[0], size[1]};
}

std::string to_text(py::handle object, const char* argument) {
  if (!py::isinstance<py::str>(object)) refuse_type(object, argument, "a str");
  // A lone surrogate passes here, and is refused where names are checked.
  return py::bytes(object.attr("encode")("utf-8", "surrogatepass"));
}

std::string to_camera_name(py::handle object) {
  std::string name = to_text(object, "camera");
  check_name(name, "camera");
  return name;
}

std::vector<std::string> to_texts(py::handle object, const char* argument) {
  if (py::isinstance<py::str>(object)) return {to_text(object, argument)};
  if (!py::isinstance<py::iterable>(object)) refuse_type(object, argument, "names");
  std::vector<std::string> texts;
  for (const py::handle item : object) texts.push_back(to_text(item, argument));
  return texts;
}

std::optional<std::vector<std::string>> to_layers(py::handle object) {
  if (object.is_none()) return {};
  return to_texts(object, "layers");
}

std::filesystem::path to_path(py::handle object) {
  const py::module_ os = py::module_::import("os");
  if (!py::isinstance<py::str>(object) && !py::isinstance(object, os.attr("PathLike"))) {
    refuse_type(object, "path", "a str or a Path");
  }
  std::string path = py::bytes(os.attr("fsencode")(object));
  // The system would take it to end there, and so read or write another file.
  if (path.find('\0') == std::string::npos) return path;
  throw Error(ErrorCode::invalid_argument, "path", in_quotes(path) + " has a null character");
}

py::list to_list(const std::vector<std::string>& texts) {
  py::list list;
  for (const std::string& text : texts) list.append(lenient_text(text));
  return list;
}

py::dict to_dict(const Patch& patch) {
  py::dict fields;
  for (const auto& [path, value] : patch) {
    py::object item = py::none();
    if (const auto* flag = value.get<bool>()) item = py::bool_(*flag);
    if (const auto* number = value.get<double>()) item = py::float_(*number);
    if (const auto* text = value.get<std::string>()) item = lenient_text(*text);
    if (const auto* numbers = value.get<Value::Numbers>()) item = to_tuple(*numbers);
    if (const auto* texture = value.get<TexturePtr>()) item = py::cast(Texture{*texture});
    fields[py::str(path)] = item;
  }
  return fields;
}

Patch to_patch(py::handle object) {
  Patch patch;
  if (!object.is_none()) add_fields(patch, object, "");
  return patch;
}

py::object to_numpy(std::shared_ptr<const void> owner, const void* data, const char* format,
                    std::initializer_list<std::size_t> shape) {
  using Owner = std::shared_ptr<const void>;
  void** api = NumpyApi::table();
  auto base = py::capsule(new Owner(std::move(owner)), nullptr, [](PyObject* capsule) {
    delete static_cast<Owner*>(PyCapsule_GetPointer(capsule, nullptr));
  });
  // Writable: nothing in C++ reads these bytes on the assumption that they stay as they are.
  auto array =
      py::reinterpret_steal<py::object>(reinterpret_cast<NumpyApi::New*>(api[NumpyApi::kNew])(
          api[NumpyApi::kArrayType], static_cast<int>(shape.size()),
          reinterpret_cast<const Py_intptr_t*>(shape.begin()), NumpyApi::type_number(*format),
          nullptr, data, 0, data != nullptr ? NumpyApi::kContiguousAlignedWritable : 0, nullptr));
  const auto set_base = reinterpret_cast<NumpyApi::SetBaseObject*>(api[NumpyApi::kSetBaseObject]);
  if (!array || (data != nullptr && set_base(array.ptr(), base.release().ptr()) != 0))
    throw py::error_already_set();
  return array;
}

}  // namespace oriel::python
