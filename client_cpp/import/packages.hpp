#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "client_cpp/import/texture_search.hpp"

namespace oriel {

/// Finds the files that a URDF names, with no ROS installed. For one thread.
class PackageSearch {
 public:
  /// `given` has the folders that the user named for packages.
  PackageSearch(const std::filesystem::path& urdf,
                std::map<std::string, std::filesystem::path> given);

  /// Takes package://NAME/PATH, model://NAME/PATH, file://PATH or a plain path.
  FoundFile find(std::string_view reference);

 private:
  FoundFile find_in_package(const std::string& package, std::string_view path);
  /// Where the package may be, best first.
  const std::vector<std::filesystem::path>& folders_of(const std::string& package);

  TextureSearch near_;
  /// The URDF's folder, then those above it.
  std::vector<std::filesystem::path> parents_;
  std::map<std::string, std::filesystem::path> given_;
  std::map<std::string, std::vector<std::filesystem::path>> folders_;
};

}  // namespace oriel
