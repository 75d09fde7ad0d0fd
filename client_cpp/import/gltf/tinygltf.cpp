// tinygltf is compiled from its header because Debian 12's shared library lays out `Sampler`
// differently from that header, which corrupts memory.

#include <fstream>
#include <nlohmann/json.hpp>

#define TINYGLTF_NO_INCLUDE_JSON
#define TINYGLTF_IMPLEMENTATION
#include "client_cpp/import/gltf/document.hpp"
