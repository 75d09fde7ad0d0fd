#include "client_cpp/import/gltf/draco.hpp"

#include <draco/compression/decode.h>

#include <climits>

#include "protocol/buffer.hpp"
#include "protocol/text.hpp"

namespace oriel::gltf {
namespace {

int component_type(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8:
      return TINYGLTF_COMPONENT_TYPE_BYTE;
    case draco::DT_UINT8:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
    case draco::DT_INT16:
      return TINYGLTF_COMPONENT_TYPE_SHORT;
    case draco::DT_UINT16:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
    case draco::DT_UINT32:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    case draco::DT_FLOAT32:
      return TINYGLTF_COMPONENT_TYPE_FLOAT;
    default:
      return 0;
  }
}

Accessor unpack(const draco::Mesh& mesh, const draco::PointAttribute& attribute,
                const std::string& place) {
  const auto stride = static_cast<std::size_t>(attribute.byte_stride());
  Buffer<std::byte> bytes(mesh.num_points() * stride);
  for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
    const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(point));
    if (value.value() >= attribute.size()) damaged(place, "the compressed data is damaged");
    attribute.GetValue(value, &bytes[point * stride]);
  }
  return {.place = place,
          .bytes = std::move(bytes).freeze(),
          .count = mesh.num_points(),
          .components = static_cast<std::size_t>(attribute.num_components()),
          .component_type = component_type(attribute.data_type()),
          .stride = stride};
}

}  // namespace

DracoMesh decode_draco(const Properties& draco, const Views& views) {
  const Array<char> packed = views[draco.whole("bufferView", views.size())].as<char>();
  draco::DecoderBuffer buffer;
  buffer.Init(packed.data(), packed.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) {
    damaged(draco.place(),
            "the compressed data is damaged: " + printable(decoded.status().error_msg_string()));
  }
  const draco::Mesh& mesh = *decoded.value();

  DracoMesh result;
  const Properties ids = draco.child("attributes");
  for (const std::string& name : ids.keys()) {
    const std::string place = ids.place() + "." + printable(name);
    const draco::PointAttribute* attribute =
        mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(ids.whole(name, UINT_MAX)));
    if (attribute == nullptr) damaged(place, "is not in the compressed data");
    result.attributes.emplace(name, unpack(mesh, *attribute, place));
  }
  if (!result.attributes.contains("POSITION")) damaged(ids.place(), "has no POSITION");

  Buffer<std::uint32_t> faces(std::size_t{3} * mesh.num_faces());
  std::uint32_t* corner = faces.data();
  for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh.face(draco::FaceIndex(face))) {
      *corner++ = point.value();
    }
  }
  result.faces = std::move(faces).freeze();
  return result;
}

}  // namespace oriel::gltf
