#pragma once

#include <map>
#include <string>

#include "client_cpp/import/gltf/accessor.hpp"
#include "client_cpp/import/gltf/draco.hpp"
#include "client_cpp/import/gltf/topology.hpp"

namespace oriel::gltf {

/// A primitive's data, whether it is compressed or not. Its arguments must outlive it.
class Attributes {
 public:
  /// The primitive must have a POSITION.
  Attributes(const Document& document, const Views& views, const tinygltf::Primitive& primitive,
             std::string place);

  const std::string& place() const { return place_; }
  std::size_t vertex_count() const { return vertex_count_; }
  bool has(const std::string& name) const { return primitive_.attributes.contains(name); }

  /// The corners of its separate points, lines or triangles, each below `vertex_count`.
  Indices corners() const;

  /// Limits what is read from now on.
  void select(Rows rows) { rows_ = std::move(rows); }

  /// As `Accessor::floats`; empty if there is no such attribute.
  Array<float> read(const std::string& name, std::size_t width, std::size_t least_width = 0) const;
  /// A morph target's x, y, z for that attribute; empty if it has none.
  Array<float> read_target(std::size_t target, const std::string& name) const;
  std::size_t target_count() const { return primitive_.targets.size(); }

 private:
  Accessor find(const std::string& name) const;
  Array<float> read_rows(const Accessor& accessor, std::size_t width,
                         std::size_t least_width) const;

  const Document& document_;
  const Views& views_;
  const tinygltf::Primitive& primitive_;
  std::string place_;
  std::optional<DracoMesh> draco_;
  std::size_t vertex_count_ = 0;
  Rows rows_;
};

}  // namespace oriel::gltf
