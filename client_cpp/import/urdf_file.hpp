#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "client_cpp/import/model.hpp"
#include "client_cpp/import/urdf_xml.hpp"

namespace oriel {

struct UrdfMaterial {
  std::string name;
  /// In sRGB, from 0 to 1.
  std::optional<std::array<double, 4>> rgba;
  std::string texture;
};

/// A <visual> or a <collision>.
struct UrdfShape {
  /// Its place below its link, with its geometry unless that is a mesh.
  ModelNode node;
  std::string mesh;
  bool collision = false;
  /// Of `UrdfFile::materials`.
  std::optional<std::size_t> material;
  /// The warning to give if a part has no colour because its material is not defined.
  std::string undefined;
  /// "line 12: ", to start a message with.
  std::string where;
};

struct UrdfFile {
  /// With the links as its nodes, the joints and the report so far.
  Model model;
  std::vector<UrdfMaterial> materials;
  std::vector<UrdfShape> shapes;
};

/// Opens no other file. Its errors give the line, but lack the file's name. Without `with_masses`,
/// no <inertial> is read, so none can fail.
UrdfFile parse_urdf(const UrdfXml& xml, bool with_masses);

}  // namespace oriel
