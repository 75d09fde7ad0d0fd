#pragma once

#include <vector>

#include "client_cpp/import/gltf/document.hpp"
#include "client_cpp/import/import.hpp"
#include "client_cpp/import/texture_search.hpp"

namespace oriel::gltf {

/// The bytes of each buffer view: a part of its buffer, or what meshopt's decoder makes of one.
using Views = std::vector<Bytes>;

/// Reads only the buffers that it needs, and so no fallback buffer.
Views load_views(const Document& document, TextureSearch& search, ImportReport& report,
                 const ImportProgress& progress);

/// Throws with `place` unless that part is within `bytes`, which the message calls `whole`.
Bytes part_of(const Bytes& bytes, std::size_t offset, std::size_t size, const std::string& place,
              std::string_view whole);

}  // namespace oriel::gltf
