#include "client_cpp/image_files/staged_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "protocol/error.hpp"
#include "protocol/handshake.hpp"

namespace oriel {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, std::error_code cause) {
  throw Error(ErrorCode::io, "",
              fmt::format("cannot write {}: {}", path.string(), cause.message()));
}

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

void check_can_write(const fs::path& path) {
  if (::access((path.parent_path() / ".").c_str(), W_OK) != 0) cannot_write(path, last_error());
}

StagedFiles::~StagedFiles() {
  for (const File& file : files_) ::unlink(file.hidden.c_str());
}

fs::path StagedFiles::reserve(const fs::path& path) {
  std::error_code cause;
  // A symbolic link is written through, not replaced.
  const fs::path target = fs::weakly_canonical(fs::absolute(path), cause);
  if (cause) cannot_write(path, cause);
  if (fs::is_directory(target)) cannot_write(path, make_error_code(std::errc::is_a_directory));
  // Process ids repeat among the machines that share a folder.
  files_.push_back({target.parent_path() / (".oriel-" + random_token()), target});
  return files_.back().hidden;
}

void StagedFiles::add(const fs::path& path, std::string_view bytes) {
  std::ofstream stream(reserve(path), std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) cannot_write(path, last_error());
}

void StagedFiles::publish() {
  for (const File& file : files_) {
    std::error_code cause;
    fs::rename(file.hidden, file.target, cause);
    if (cause) cannot_write(file.target, cause);
  }
  files_.clear();
}

}  // namespace oriel
