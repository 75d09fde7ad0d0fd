#pragma once

#include "client_cpp/import/gltf/document.hpp"
#include "protocol/transforms.hpp"

// `unit` is the metres in one of the scene's units. Neither does anything for a node without one.

namespace oriel::gltf {

/// The light of the file's node `node`, which is the model's `placed`.
void append_light(Model& model, const Document& document, std::size_t node, std::size_t placed,
                  double unit);

/// `to_model` leads from the node's frame to the model's.
void append_camera(Model& model, const Document& document, std::size_t node,
                   const Transform& to_model, double unit);

}  // namespace oriel::gltf
