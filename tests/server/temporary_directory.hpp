#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace oriel::test {

/// A fresh folder that also stands in for the user's state directory, in this process and its
/// children, so that no test sees the user's own daemons or tokens.
class TemporaryDirectory {
 public:
  TemporaryDirectory() {
    std::string pattern = std::filesystem::temp_directory_path() / "oriel-test-XXXXXX";
    path_ = ::mkdtemp(pattern.data());
    ::setenv("XDG_STATE_HOME", path_.c_str(), 1);
    ::unsetenv("ORIEL_ADDRESS");
    ::unsetenv("SLURM_JOB_ID");
  }
  ~TemporaryDirectory() { std::filesystem::remove_all(path_); }
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace oriel::test
