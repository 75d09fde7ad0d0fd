#include "tests/protocol/support.hpp"

namespace oriel::test {

std::string refused(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return std::string(to_string(error.code())) + (error.path().empty() ? "" : " ") + error.path();
  }
  return "no error";
}

std::string message_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

AddNode box(std::string name, std::uint32_t count, std::string parent) {
  return {.name = std::move(name),
          .parent = std::move(parent),
          .geometry = {ShapeKind::box, {0.5, 0.5, 0.5}},
          .count = count};
}

MeshPtr triangle(float size) {
  return make_mesh({.vertices = array({0, 0, 0, size, 0, 0, 0, size, 0}),
                    .faces = array<std::uint32_t>({0, 1, 2})});
}

TexturePtr pixel(std::uint8_t grey) {
  return make_texture(
      {.width = 1, .height = 1, .rgba = array<std::uint8_t>({grey, grey, grey, 255})});
}

TexturePtr glow(float radiance) {
  return make_texture({.width = 1, .height = 1, .radiance = array({radiance, 0, 0})});
}

void deliver(Scene& scene, Writer writer, const Step& step) {
  std::vector<Resource> held;
  for (const Resource& resource : resources_of(step)) {
    held.push_back(scene.resources().add(through_wire(Upload{resource}).resource));
  }
  scene.apply(writer, through_wire(step));
}

}  // namespace oriel::test
