// Takes the place of client_cpp/import in a build without that feature.
#include "client_cpp/import/environment_file.hpp"
#include "client_cpp/import/import.hpp"
#include "protocol/error.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& path) {
  throw Error(ErrorCode::io, printable(path.string(), kMaxNameBytes),
              "this build reads only JSON scenes; build Oriel with -Dimport=enabled");
}

}  // namespace

Model import_model(const std::filesystem::path& path, const ImportOptions& /*options*/) {
  refuse(path);
}

TexturePtr read_environment(const std::filesystem::path& path) { refuse(path); }

}  // namespace oriel
