#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace oriel {

/// Throws if the folder of `path` takes no new file.
void check_can_write(const std::filesystem::path& path);

/// Files that are written under hidden names, and get their own only when all are whole.
class StagedFiles {
 public:
  StagedFiles() = default;
  StagedFiles(const StagedFiles&) = delete;
  StagedFiles& operator=(const StagedFiles&) = delete;
  ~StagedFiles();

  void add(const std::filesystem::path& path, std::string_view bytes);
  /// Gives the hidden name, for a file that the caller has written by the time of `publish`.
  std::filesystem::path reserve(const std::filesystem::path& path);
  void publish();

 private:
  struct File {
    std::filesystem::path hidden;
    std::filesystem::path target;
  };
  std::vector<File> files_;
};

}  // namespace oriel
