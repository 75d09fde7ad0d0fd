#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace oriel::generate {

inline constexpr std::array<const char*, 4> kPresets{"fast", "balanced", "high", "ultra"};

/// How one type of the schemas is spelt in each output.
struct TypeNames {
  std::string_view schema;
  std::string_view field_type;
  std::string_view cpp;
  std::string_view python;
  std::string_view manual;
  bool has_range = false;
};

struct FieldModel {
  std::string name;
  std::string path;
  std::string doc;
  TypeNames type;
  std::string enum_name;
  std::vector<std::string> choices;
  std::map<std::string, std::string> attributes;
  std::uint16_t offset = 0;

  /// Empty if it is absent.
  std::string attribute(const std::string& key) const {
    const auto found = attributes.find(key);
    return found == attributes.end() ? "" : found->second;
  }
};

struct TableModel {
  std::string type_name;
  std::string doc;
  /// For a group: its field in the root.
  std::string name;
  std::uint16_t offset = 0;
  std::vector<FieldModel> fields;
  /// For a group: what its field in the root says.
  std::string field_doc;

  /// Materials have many of these, so each output describes the type once.
  bool is_slot() const { return type_name == "TextureSlot"; }
};

/// Settings, Material, Light or Style.
struct RootModel {
  TableModel root;
  std::vector<TableModel> groups;
  /// Of its schema and its header.
  std::string stem;

  /// The root, then its groups.
  std::vector<const TableModel*> tables() const {
    std::vector<const TableModel*> all{&root};
    for (const TableModel& group : groups) all.push_back(&group);
    return all;
  }

  /// Null if it has none.
  const TableModel* first_slot() const {
    for (const TableModel& group : groups) {
      if (group.is_slot()) return &group;
    }
    return nullptr;
  }
};

using Model = std::vector<RootModel>;

/// Reads a compiled schema. Throws `std::runtime_error` for a field that is not fully described.
RootModel read_root(const std::string& bfbs, const std::string& type_name);

/// Each root has its own header, so that a new setting rebuilds only what reads settings.
std::string cpp_header(const RootModel& root);
std::string cpp_source(const Model& model);
/// The numbers and enums as one flat struct, with members named GROUP_FIELD.
std::string glsl_struct(const RootModel& root);
std::string python_stub(const Model& model);
std::string reference_page(const Model& model);

}  // namespace oriel::generate
