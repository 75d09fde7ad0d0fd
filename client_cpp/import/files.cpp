#include "client_cpp/import/files.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "client_cpp/import/texture_search.hpp"
#include "protocol/buffer.hpp"
#include "protocol/checks.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{8} << 30;

}  // namespace

Bytes read_file(const std::filesystem::path& path) {
  const std::string name = printable(path.string(), 4096);
  std::error_code failure;
  // It fails for a folder, a pipe or a device, which might never end.
  const std::size_t size = std::filesystem::file_size(path, failure);
  if (failure) throw Error(ErrorCode::io, name, failure.message());
  check_limit(size, kMaxFileBytes, "bytes", name.c_str());

  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error(ErrorCode::io, name, std::generic_category().message(errno));
  Buffer<std::byte> bytes(size);
  if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    throw Error(ErrorCode::io, name, "could not be read to its end");
  }
  Bytes content = std::move(bytes).freeze();
  if (as_text(content).starts_with("version https://git-lfs")) {
    throw Error(ErrorCode::io, name, "is only a Git LFS pointer: run `git lfs pull`");
  }
  return content;
}

std::string lower_extension(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

}  // namespace oriel
