#pragma once

#include <string>
#include <string_view>

#include "client_cpp/import/images.hpp"
#include "client_cpp/import/texture_search.hpp"

namespace oriel::gltf {

/// What a URI leads to: the bytes of a data URI, a file, or neither.
struct Located {
  Bytes bytes;
  std::filesystem::path file;
  /// If neither: where it was sought, fit for a message.
  std::string sought;
};

/// Never fetches a URL, though it looks for that file near the model. Throws with `place` for a
/// damaged data URI, and reports a file that is not where the model says.
Located locate(std::string_view uri, const std::string& place, TextureSearch& search,
               ImportReport& report);

}  // namespace oriel::gltf
