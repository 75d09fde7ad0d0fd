// pybind11 answers a misspelt keyword with every signature and the `repr` of every argument, and
// does not say which is wrong. It has no hook for that, and an overload that takes anything would
// be chosen before one that needs a conversion. So its dispatcher is wrapped.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "client_py/convert.hpp"
#include "protocol/text.hpp"

namespace oriel::python {
namespace keywords {

/// The one C function behind all of the module's functions.
inline PyCFunction dispatcher = nullptr;

/// Empty if the function takes all of these keywords.
inline std::string complaint(const py::detail::function_record& function, const py::dict& given) {
  std::vector<std::string_view> names;
  for (const auto* overload = &function; overload != nullptr; overload = overload->next) {
    if (overload->has_kwargs) return {};
    for (const auto& argument : overload->args) {
      if (argument.name != nullptr && std::string_view(argument.name) != "self") {
        names.emplace_back(argument.name);
      }
    }
  }
  for (const auto& item : given) {
    const std::string keyword = py::bytes(item.first.attr("encode")("utf-8", "replace"));
    if (std::ranges::find(names, keyword) != names.end()) continue;
    std::string hint = suggestion(keyword, names);
    if (hint.empty()) {
      for (const std::string_view name : names) (hint += hint.empty() ? "; it has " : ", ") += name;
    }
    const std::string name = function.is_constructor
                                 ? function.scope.attr("__name__").cast<std::string>()
                                 : function.name;
    return name + "() has no argument " + in_quotes(keyword) + hint;
  }
  return {};
}

inline PyObject* dispatch(PyObject* self, PyObject* args, PyObject* given) {
  PyObject* const result = reinterpret_cast<PyCFunctionWithKeywords>(
      reinterpret_cast<void (*)()>(dispatcher))(self, args, given);
  if (result != nullptr || given == nullptr || PyErr_ExceptionMatches(PyExc_TypeError) == 0) {
    return result;
  }
  py::error_already_set raised;
  const std::string text = complaint(
      *py::reinterpret_borrow<py::capsule>(self).get_pointer<py::detail::function_record>(),
      py::reinterpret_borrow<py::dict>(given));
  text.empty() ? raised.restore() : PyErr_SetString(PyExc_TypeError, text.c_str());
  return nullptr;
}

inline void wrap_members(py::handle scope) {
  for (const py::handle name : py::list(scope.attr("__dict__"))) {
    const py::object member = py::getattr(scope, name, py::none());
    if (PyModule_Check(scope.ptr()) && PyType_Check(member.ptr())) wrap_members(member);
    PyObject* const function = py::detail::get_function(member).ptr();
    if (PyCFunction_Check(function) && PyCFunction_GET_FUNCTION(function) == dispatcher &&
        PyCapsule_CheckExact(PyCFunction_GET_SELF(function))) {
      reinterpret_cast<PyCFunctionObject*>(function)->m_ml->ml_meth =
          reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(dispatch));
    }
  }
}

}  // namespace keywords

/// Call it once all is bound.
inline void explain_wrong_keywords(const py::module_& module) {
  keywords::dispatcher = PyCFunction_GET_FUNCTION(module.attr("connect").ptr());
  keywords::wrap_members(module);
}

}  // namespace oriel::python
