#pragma once

#include <string_view>
#include <vector>

namespace oriel::server::web {

struct File {
  /// As in a URL: "/index.html".
  std::string_view path;
  std::string_view content_type;
  /// A hash of the content, in double quotes.
  std::string_view etag;
  std::string_view content;
};

/// client_web/, as embed_viewer.py has put it into the program.
const std::vector<File>& viewer_files();

}  // namespace oriel::server::web
