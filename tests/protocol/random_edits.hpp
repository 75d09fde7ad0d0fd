#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "protocol/field_table.hpp"
#include "protocol/scene_version.hpp"
#include "protocol/step.hpp"

namespace oriel::test {

/// Makes edits of every kind, with every field of the schemas, for property tests and for the
/// fuzzer's seeds. A scene refuses about half. Names and numbers are few, so that edits meet.
struct RandomEdits {
  /// From 0 to one less than its argument. 0 leads to the plainest edit.
  std::function<int(int)> below;
  /// Starts the names of nodes.
  std::string prefix;

  bool one_in(int n) const { return below(n) == n - 1; }

  /// `scene` is a `Scene` or a `Mirror`.
  Edit edit(const auto& scene) const {
    const std::string node = node_name();
    return edit(node, scene.find_node(node));
  }

  Patch patch(const FieldTable& table) const;
  /// In the field's range.
  Value value(const Field& field) const;
  Camera camera() const;
  std::string name() const { return {static_cast<char>('a' + below(4))}; }
  std::string node_name() const { return prefix + name(); }

 private:
  Edit edit(const std::string& name, const SceneNode* node) const;
  AddNode addition(const std::string& name) const;
  UpdateNode update(const SceneNode& node) const;
  Geometry geometry() const;
  Instances instances(std::uint32_t count) const;
  Array<char> texts(std::uint32_t count) const;
  Patch patch(const FieldTable& table, std::initializer_list<const char*> usual) const;
  Patch style() const;
  TexturePtr texture(const Field& field) const;

  /// Often none; else one row or `count`, from `low` to `low` + 1. A few are wrong.
  template <class T>
  Array<T> rows(std::size_t width, std::uint32_t count, int low = 0) const;
};

}  // namespace oriel::test
