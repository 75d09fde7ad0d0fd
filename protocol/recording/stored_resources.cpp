#include "protocol/recording/stored_resources.hpp"

#include <concepts>

namespace oriel::recording {
namespace {

/// Calls `visit(kind, array)` with each. The bindings stop compiling when a member is added, which
/// must then be stored too.
template <class Data, class Visit>
void for_each_resource_array(Data& data, Visit visit) {
  std::uint16_t kind = 0;
  const auto in_order = [&](auto&... arrays) { (visit(kind++, arrays), ...); };
  if constexpr (std::same_as<const Data, const MeshData>) {
    auto& [hash, vertices, faces, normals, uv, colors, tangents, more_uv, material_ids] = data;
    in_order(vertices, faces, normals, uv, colors, tangents, more_uv[0], more_uv[1], more_uv[2],
             material_ids);
  } else {
    auto& [hash, width, height, rgba, radiance] = data;
    in_order(rgba, radiance);
  }
}

template <class Data>
Data with_arrays(UnitReader& unit, const stored::Resource& resource, Data data) {
  for (const stored::Numbers& numbers : unit.copy<stored::Numbers>(resource.arrays())) {
    for_each_resource_array(data, [&]<class T>(std::uint16_t kind, Array<T>& array) {
      if (kind == numbers.kind()) array = unit.numbers<T>(numbers);
    });
  }
  return data;
}

}  // namespace

flatbuffers::Offset<stored::Resource> write_resource(UnitWriter& unit, const Resource& resource) {
  std::vector<stored::Numbers> arrays;
  const auto add = [&](std::uint16_t kind, const auto& array) {
    if (!array.empty()) arrays.push_back(unit.numbers(kind, array));
  };
  std::visit([&](const auto& data) { for_each_resource_array(*data, add); }, resource);
  const auto* texture = std::get_if<TexturePtr>(&resource);
  return stored::CreateResource(unit, texture != nullptr ? (*texture)->width : 0,
                                texture != nullptr ? (*texture)->height : 0,
                                unit.CreateVectorOfStructs(arrays));
}

Resource read_resource(UnitReader& unit, const stored::Resource& resource) {
  if (resource.width() == 0) return make_mesh(with_arrays(unit, resource, MeshData{}));
  return make_texture(with_arrays(
      unit, resource, TextureData{.width = resource.width(), .height = resource.height()}));
}

}  // namespace oriel::recording
