#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <initializer_list>
#include <limits>
#include <string>
#include <vector>

#include "protocol/codec.hpp"
#include "protocol/mirror.hpp"
#include "protocol/scene.hpp"
#include "tests/protocol/describe.hpp"

namespace oriel::test {

inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <class T = float>
Array<T> array(std::initializer_list<std::type_identity_t<T>> numbers) {
  return Array(std::vector<T>(numbers));
}

template <class T>
std::vector<T> values(const Array<T>& numbers) {
  return {numbers.begin(), numbers.end()};
}

/// "code path" of the error that `work` throws, or "no error".
std::string refused(const std::function<void()>& work);
/// Its `what()`.
std::string message_of(const std::function<void()>& work);

AddNode box(std::string name, std::uint32_t count = 1, std::string parent = {});
/// One triangle, `size` across.
MeshPtr triangle(float size = 1);
TexturePtr pixel(std::uint8_t grey);
/// One red pixel for the environment.
TexturePtr glow(float radiance);

/// Encoded and decoded again.
template <class T>
T through_wire(const T& body) {
  return std::get<T>(decode(encode({.body = body}).joined()).body);
}

/// Applies a step as a daemon receives it: its resources first, and all of it as bytes.
void deliver(Scene& scene, Writer writer, const Step& step);

/// A scene with one producer.
struct Fixture {
  Scene scene;
  Writer main = scene.join("main");

  const SceneVersion& apply(std::vector<Edit> edits) {
    return *scene.apply(main, {.edits = std::move(edits)});
  }
  std::string refusal_of(const Edit& edit) {
    return refused([&] { deliver(scene, main, {.edits = {edit}}); });
  }
};

}  // namespace oriel::test
