// A model names other files, and importers seek them in every folder up to the root. The linker
// leads their four ways to the file system through here (see meson.build), so that whatever an
// input names outside the target's folder does not exist. They open only what these have found.

#include <fstream>

#include "tests/fuzz/target.hpp"

namespace oriel::fuzz {

namespace fs = std::filesystem;

namespace {

fs::path home;

/// The folder has no links, so the text of a path says where it leads.
const fs::path& confined(const fs::path& path) {
  static const fs::path nowhere;
  const bool inside = path.lexically_normal().native().starts_with(home.native());
  return inside && path.native().find('\0') == std::string::npos ? path : nowhere;
}

}  // namespace

void confine_to(const fs::path& folder) { home = folder / ""; }

fs::path put_file(const std::string& name, std::string_view content) {
  fs::path path = home / name;
  if (name.find('/') != std::string::npos) fs::create_directories(path.parent_path());
  // On a disk, writing over a file is far slower than making another.
  fs::remove(path);
  expect((std::ofstream(path, std::ios::binary) << content << std::flush).good());
  return path;
}

fs::file_status real_status(const fs::path&, std::error_code&) asm("__real_" STATUS);
fs::file_status status(const fs::path& path, std::error_code& error) asm("__wrap_" STATUS);
fs::file_status status(const fs::path& path, std::error_code& error) {
  return real_status(confined(path), error);
}

std::uintmax_t real_size(const fs::path&, std::error_code&) asm("__real_" FILE_SIZE);
std::uintmax_t size(const fs::path& path, std::error_code& error) asm("__wrap_" FILE_SIZE);
std::uintmax_t size(const fs::path& path, std::error_code& error) {
  return real_size(confined(path), error);
}

bool real_same(const fs::path&, const fs::path&, std::error_code&) asm("__real_" EQUIVALENT);
bool same(const fs::path& a, const fs::path& b, std::error_code& error) asm("__wrap_" EQUIVALENT);
bool same(const fs::path& a, const fs::path& b, std::error_code& error) {
  return real_same(confined(a), confined(b), error);
}

void real_list(void*, const fs::path&, fs::directory_options, std::error_code*) asm("__real_" LIST);
void list(void* iterator, const fs::path& path, fs::directory_options options,
          std::error_code* error) asm("__wrap_" LIST);
void list(void* iterator, const fs::path& path, fs::directory_options options,
          std::error_code* error) {
  real_list(iterator, confined(path), options, error);
}

}  // namespace oriel::fuzz
